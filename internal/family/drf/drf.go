// Package drf is the catalog's entry for dominant resource fairness: the
// bindings of package drf to its cases, and their generators, laws and workloads.
package drf

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

// Family is the drf family.
var Family = family.Family{Name: "drf", Workloads: workloads, Curves: curves}

func init() {
	Family.Add(share, jobOrder, namespaceOrder, ledger, victims, rule2026.share(), rule2026.ledger(), rule2026.victims())
}

// The workloads, and a user's cluster, are timed under the founding rule.
var share, ledger, victims = rule2020.share(), rule2020.ledger(), rule2020.victims()

func (r rule) share() *family.Def[drfref.ShareIn, drfref.ShareOut] {
	return &family.Def[drfref.ShareIn, drfref.ShareOut]{
		Name:      "drf.share" + r.suffix,
		Summary:   "a holding's dominant share and resource" + r.under,
		Reference: r.reference.Share,
		Bind:      r.bindShare,
		Vector:    true,
		Generate:  r.drawShare,
		Laws:      shareLaws,
		Checks:    []family.Check[drfref.ShareIn, drfref.ShareOut]{{Of: "Pool.AppendShares", Run: r.checkBatch}},
		Permits:   r.permitsDominant,
	}
}

var jobOrder = &family.Def[drfref.JobOrderIn, drfref.OrderOut]{
	Name:      "drf.job_order",
	Summary:   "which of two jobs is served first",
	Reference: drfref.JobOrder,
	Bind:      bindJobOrder,
	Generate:  drawJobOrder,
	Laws:      append(jobSides.laws(), fillLaws...),
	Checks: []family.Check[drfref.JobOrderIn, drfref.OrderOut]{
		{Of: "a Ledger's order of jobs", Run: checkJobsInLedger},
		{Of: "Filler", Run: checkFiller},
	},
}

var namespaceOrder = &family.Def[drfref.NamespaceOrderIn, drfref.OrderOut]{
	Name:      "drf.namespace_order",
	Summary:   "which of two weighted namespaces is served first",
	Reference: drfref.NamespaceOrder,
	Bind:      bindNamespaceOrder,
	Generate:  drawNamespaceOrder,
	Laws:      append(namespaceSides.laws(), weightLaw),
	Checks:    []family.Check[drfref.NamespaceOrderIn, drfref.OrderOut]{{Of: "Ledger.CompareNamespaces", Run: checkNamespacesInLedger}},
}

func (r rule) ledger() *family.Def[drfref.LedgerIn, drfref.LedgerOut] {
	def := &family.Def[drfref.LedgerIn, drfref.LedgerOut]{
		Name:      "drf.ledger" + r.suffix,
		Summary:   "shares through a cycle of allocations" + r.under,
		Reference: r.reference.Ledger,
		Bind:      r.bindLedger,
		Vector:    true,
		Refusals:  []kernels.Refusal{drfref.ErrInsufficient},
		Generate:  r.drawLedger,
		Laws:      r.ledgerLaws(),
		Permits:   r.permitsLedger,
	}
	if r == rule2020 {
		def.OnCluster = sortCluster
	}
	return def
}

func (r rule) victims() *family.Def[drfref.VictimsIn, drfref.VictimsOut] {
	return &family.Def[drfref.VictimsIn, drfref.VictimsOut]{
		Name:      "drf.victims" + r.suffix,
		Summary:   "the tasks that a waiting task may evict" + r.under,
		Reference: r.reference.Victims,
		Bind:      r.bindVictims,
		Vector:    true,
		Refusals:  []kernels.Refusal{drfref.ErrInsufficient},
		Generate:  r.drawVictims,
		Laws:      r.victimLaws(),
		Permits:   r.permitsVictims,
	}
}
