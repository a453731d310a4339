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

func init() { Family.Add(share, jobOrder, namespaceOrder, ledger, victims) }

var share = &family.Def[drfref.ShareIn, drfref.ShareOut]{
	Name:      "drf.share",
	Summary:   "a holding's dominant share and resource",
	Reference: drfref.Share,
	Bind:      bindShare,
	Vector:    true,
	Generate:  drawShare,
	Laws:      shareLaws,
	Checks:    []family.Check[drfref.ShareIn, drfref.ShareOut]{{Of: "Pool.AppendShares", Run: checkBatch}},
	Permits:   permitsDominant,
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

var ledger = &family.Def[drfref.LedgerIn, drfref.LedgerOut]{
	Name:      "drf.ledger",
	Summary:   "shares through a cycle of allocations",
	Reference: drfref.Ledger,
	Bind:      bindLedger,
	Vector:    true,
	Refusals:  []kernels.Refusal{drfref.ErrInsufficient},
	Generate:  drawLedger,
	Laws:      ledgerLaws,
	Permits:   permitsLedger,
	OnCluster: sortCluster,
}

var victims = &family.Def[drfref.VictimsIn, drfref.VictimsOut]{
	Name:      "drf.victims",
	Summary:   "the tasks that a waiting task may evict",
	Reference: drfref.Victims,
	Bind:      bindVictims,
	Vector:    true,
	Refusals:  []kernels.Refusal{drfref.ErrInsufficient},
	Generate:  drawVictims,
	Laws:      victimLaws,
	Permits:   permitsVictims,
}
