package kube

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

type pickTrial = family.Trial[kuberef.PickNodeIn, kuberef.PickNodeOut]

var pickLaws = []family.Law[kuberef.PickNodeIn, kuberef.PickNodeOut]{
	{Name: "kube.pick_fewest_violations", Says: "The node is a candidate with the fewest violations, or -1 if there is none.", Check: pickHasFewestViolations},
	{Name: "kube.pick_independent", Says: "Removing a candidate that was not picked leaves the best unchanged.", Check: pickIgnoresLosers},
	{Name: "kube.pick_any_order", Says: "Reordering the candidates only renumbers the best.", Check: pickIgnoresOrder},
}

func pickHasFewestViolations(t *pickTrial) error {
	candidates, node := t.In.Candidates, t.Out.Node
	if len(candidates) == 0 {
		return family.Same("node", node, -1)
	}
	t.Assert(node >= 0 && node < len(candidates), "there is no candidate %d", node)
	fewest := slices.MinFunc(candidates, func(a, b kuberef.Candidate) int { return cmp.Compare(a.Violations, b.Violations) })
	return family.Same("the node's violations", candidates[node].Violations, fewest.Violations)
}

func pickIgnoresLosers(t *pickTrial) error {
	t.Assume(len(t.In.Candidates) >= 2)
	n := len(t.In.Candidates)
	loser := (t.Out.Node + 1 + t.Draw().Index(n-1)) % n
	return picksAsWell(t, slices.DeleteFunc(lists.Indices(n), func(i int) bool { return i == loser }))
}

func pickIgnoresOrder(t *pickTrial) error {
	t.Assume(len(t.In.Candidates) >= 2)
	return picksAsWell(t, permutation(t.Draw(), len(t.In.Candidates)))
}

// picksAsWell asks again among some candidates, which include the one picked. The
// answer may be another, but only one that ties with it on every key.
func picksAsWell(t *pickTrial, among []int) error {
	out := t.MustAsk(kuberef.PickNodeIn{Candidates: lists.At(t.In.Candidates, among)})
	t.Assert(out.Node >= 0 && out.Node < len(among), "among candidates %v, the node is %d", among, out.Node)
	other := among[out.Node]
	t.Assert(keysOf(t.In.Candidates[other]) == keysOf(t.In.Candidates[t.Out.Node]), "among candidates %v, it picks %d", among, other)
	return nil
}

// keys is all that may tell two candidates apart.
type keys struct {
	violations, priority, sum, victims int64
	started                            bool
	start                              int64
}

func keysOf(c kuberef.Candidate) keys {
	k := keys{violations: c.Violations, priority: c.Victims[0].Priority}
	for _, v := range c.Victims {
		k.sum, k.victims = k.sum+v.Priority, k.victims+1
		if v.Priority == k.priority && v.Start != nil && (!k.started || *v.Start < k.start) {
			k.started, k.start = true, *v.Start
		}
	}
	return k
}
