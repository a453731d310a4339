package drf

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

// delta is δ, the lead in share that a preemptor may have over its victim.
const delta = 1e-6

type victimsTrial = family.Trial[drfref.VictimsIn, drfref.VictimsOut]

func (r rule) victimLaws() []family.Law[drfref.VictimsIn, drfref.VictimsOut] {
	all := []family.Law[drfref.VictimsIn, drfref.VictimsOut]{
		{Name: "drf.victims_distinct", Says: "Victims are distinct candidates, of known jobs.", Check: victimsAreDistinct},
		{Name: "drf.victims_covered", Says: "Candidates that their jobs can cover are not refused.", Check: victimsAreAnswered, OnRefusal: true},
		{Name: "drf.victims_stable", Says: "Appending candidates changes no earlier verdict.", Check: verdictsStand},
		{Name: "drf.victims_prefix", Says: "Without namespace order, each job's victims are a prefix of its candidates.", Check: victimsArePrefixes},
		{Name: "drf.no_overshoot", Says: "No job, or with namespace order no other namespace, is evicted to more than δ below the preemptor's.", Check: r.victimsDoNotOvershoot},
		{Name: unknownJobsName, Says: unknownJobsSays, Check: victimsIgnoreUnknownJobs, OnRefusal: true},
		zeroPadding[drfref.VictimsIn, drfref.VictimsOut](victimsSumsAreFixed, victimsNames, padVictims),
	}
	if r.hasNamespaces() {
		all = slices.Insert(all, 4, family.Law[drfref.VictimsIn, drfref.VictimsOut]{
			Name: "drf.victims_own_namespace", Says: "Within the preemptor's namespace, namespace order changes nothing.", Check: ownNamespaceIsPlain,
		})
	}
	return all
}

func victimsNames(in drfref.VictimsIn) []string {
	return lists.Keys(append(victimsVectors(in), in.Total)...)
}

func padVictims(in drfref.VictimsIn, pad func(resources) resources) drfref.VictimsIn {
	padClaim := func(c drfref.Claim) drfref.Claim { return drfref.Claim{Job: c.Job, Request: pad(c.Request)} }
	in.Preemptor, in.Candidates = padClaim(in.Preemptor), lists.Map(in.Candidates, padClaim)
	in.Jobs = lists.Edited(in.Jobs, func(job *drfref.Job) { job.Allocated = pad(job.Allocated) })
	return in
}

// covered reports whether no sum rounds and every job holds all its candidates.
func covered(in drfref.VictimsIn) bool {
	held := newTally(in.Jobs)
	for _, c := range in.Candidates {
		if held.move(c.Job, c.Request, -1) && inDebt(held.jobs[c.Job]) {
			return false
		}
	}
	return exact(victimsVectors(in)...)
}

func victimsAreDistinct(t *victimsTrial) error {
	known := newTally(t.In.Jobs).jobs
	for _, i := range t.Out.Victims {
		t.Assert(i >= 0 && i < len(t.In.Candidates) && known[t.In.Candidates[i].Job] != nil, "%d is no candidate of a known job", i)
	}
	return laws.Distinct(t.Out.Victims)
}

func victimsAreAnswered(t *victimsTrial) error {
	t.Assume(covered(t.In))
	t.Assert(t.Refusal == "", "no remainder goes below zero, but it is refused as %w", t.Refusal)
	return nil
}

func verdictsStand(t *victimsTrial) error {
	t.Assume(len(t.In.Candidates) > 0 && victimsSumsAreFixed(t.In))
	in, n := t.In, t.Draw().Index(len(t.In.Candidates))
	in.Candidates = in.Candidates[:n]
	want := slices.DeleteFunc(slices.Clone(t.Out.Victims), func(i int) bool { return i >= n })
	return t.Expect(fmt.Sprintf("for the first %d candidates alone", n), in, drfref.VictimsOut{Victims: want})
}

func victimsArePrefixes(t *victimsTrial) error {
	t.Assume(!t.In.NamespaceOrder && covered(t.In))
	evicted, spared := make([]bool, len(t.In.Candidates)), map[string]bool{}
	for _, i := range t.Out.Victims {
		evicted[i] = true
	}
	for i, c := range t.In.Candidates {
		t.Assert(!evicted[i] || !spared[c.Job], "candidate %d is a victim, but an earlier one of job %q is not", i, c.Job)
		spared[c.Job] = !evicted[i]
	}
	return nil
}

func ownNamespaceIsPlain(t *victimsTrial) error {
	in, namespaceOf := t.In, newTally(t.In.Jobs).namespaceOf
	own := namespaceOf[in.Preemptor.Job]
	t.Assume(!in.NamespaceOrder || !slices.ContainsFunc(in.Candidates, func(c drfref.Claim) bool { return namespaceOf[c.Job] != own }))
	in.Jobs = lists.Edited(in.Jobs, func(job *drfref.Job) { job.Namespace = own })
	in.NamespaceOrder = !in.NamespaceOrder
	return t.SameOn(fmt.Sprintf("in one namespace, with namespace_order %t", in.NamespaceOrder), in)
}

func (r rule) victimsDoNotOvershoot(t *victimsTrial) error {
	in, held := t.In, newTally(t.In.Jobs)
	t.Assume(len(t.Out.Victims) > 0 && covered(in) && held.jobs[in.Preemptor.Job] != nil)
	key := func(job string, extra resources) float64 {
		if !in.NamespaceOrder {
			return r.shareOf(in.Total, sum(held.jobs[job], extra))
		}
		namespace := held.namespaceOf[job]
		return r.shareOf(in.Total, sum(held.namespaces[namespace], extra)) / float64(max(in.Weights[namespace], 1))
	}
	claim := key(in.Preemptor.Job, in.Preemptor.Request)
	for _, i := range t.Out.Victims {
		held.move(in.Candidates[i].Job, in.Candidates[i].Request, -1)
	}
	for _, i := range t.Out.Victims {
		job := in.Candidates[i].Job
		own := in.NamespaceOrder && held.namespaceOf[job] == held.namespaceOf[in.Preemptor.Job]
		kept := key(job, nil)
		t.Assert(own || claim-kept <= delta, "the side of victim %d is left with %v, against the preemptor's %v", i, kept, claim)
	}
	return nil
}

func victimsIgnoreUnknownJobs(t *victimsTrial) error {
	t.Assume(victimsSumsAreFixed(t.In))
	in, known := t.In, newTally(t.In.Jobs).jobs
	unknown := drfref.Claim{Job: unknownID(known), Request: resources{cpu: 1000}}
	in.Candidates = append(lists.Map(in.Candidates, func(c drfref.Claim) drfref.Claim {
		if known[c.Job] == nil {
			return unknown
		}
		return c
	}), unknown)
	return t.SameOn("with other candidates of unknown jobs", in)
}
