package frag

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/props/draw"
)

type (
	typicalTrial    = family.Trial[fragref.TypicalIn, fragref.TypicalOut]
	skylineTrial    = family.Trial[fragref.SkylineIn, fragref.SkylineOut]
	bellmanTrial    = family.Trial[fragref.BellmanIn, fragref.BellmanOut]
	accumulateTrial = family.Trial[fragref.AccumulateIn, fragref.AccumulateOut]
)

var typicalLaws = []family.Law[fragref.TypicalIn, fragref.TypicalOut]{
	{Name: "frag.typical_is_distribution", Says: "The frequencies of a typical list never increase, and add up to 1.", Check: typicalIsDistribution},
	{Name: "frag.threshold_only_appends", Says: "Every higher threshold has an answer, which begins with the same shapes.", Check: thresholdOnlyAppends},
	unaffected("frag.any_pod_order", "Without a GPU weight, the order of the pods does not matter.",
		func(s *draw.Source, in *fragref.TypicalIn) bool {
			in.Pods = draw.Shuffled(s, in.Pods)
			return in.GPUWeight <= 0 && len(in.Pods) > 1
		}, family.Identical[fragref.TypicalIn, fragref.TypicalOut]),
}

func typicalIsDistribution(t *typicalTrial) error {
	list := t.Out.Typical
	t.Assume(len(list) > 0)
	total := 0.0
	for i, e := range list {
		t.Assert(i == 0 || e.Freq <= list[i-1].Freq, "entry %d is more frequent than the one before it", i)
		total += float64(e.Freq)
	}
	roundings := len(list)
	if t.In.GPUWeight > 0 {
		for _, run := range t.In.Pods {
			roundings += run.Copies()
		}
	}
	if roundings > 4000 { // so many can add up to more than the tolerance
		return nil
	}
	return near("the sum of the frequencies", total, 1, 1e-12)
}

func thresholdOnlyAppends(t *typicalTrial) error {
	t.Assume(t.In.Threshold > 0)
	higher := t.In
	higher.Threshold = t.Draw().Int(t.In.Threshold, max(t.In.Threshold, 101))
	got := t.MustAsk(higher)
	for i, e := range t.Out.Typical {
		t.Assert(i < len(got.Typical) && got.Typical[i].Pod == e.Pod, "at a threshold of %d, entry %d is gone or different", higher.Threshold, i)
	}
	return nil
}

var skylineLaws = []family.Law[fragref.SkylineIn, fragref.SkylineOut]{
	{Name: "frag.skyline_loses_nothing", Says: "A node's GPU is wasted exactly if no pod of the whole list fits it.", Check: skylineLosesNothing},
	{Name: "frag.skyline_idempotent", Says: "The skyline of a skyline is itself.", Check: skylineIdempotent},
	devicesInterchangeable(func(s *draw.Source, in *fragref.SkylineIn) { in.Nodes = allRearranged(s, in.Nodes) },
		family.Identical[fragref.SkylineIn, fragref.SkylineOut]),
}

func skylineLosesNothing(t *skylineTrial) error {
	t.Assume(len(t.In.Nodes)*len(t.In.Pods) <= 1<<24) // the law, unlike the kernel, tries every pair
	want := make([]int, len(t.In.Nodes))
	for i, n := range t.In.Nodes {
		gpus := slices.Sorted(slices.Values(n.GPUs))
		fits := func(p fragref.Run) bool {
			tooSmall, _ := slices.BinarySearch(gpus, p.Milli)
			return p.CPU <= n.CPU && p.Count <= len(gpus)-tooSmall
		}
		if !slices.ContainsFunc(t.In.Pods, fits) {
			want[i] = n.Total()
		}
	}
	return family.Same("frag", t.Out.Frag, want)
}

func skylineIdempotent(t *skylineTrial) error {
	again := fragref.SkylineIn{Pods: lists.Map(t.Out.Skyline, func(p fragref.Pod) fragref.Run { return fragref.Run{Pod: p} })}
	return family.Same("the skyline's skyline", t.MustAsk(again).Skyline, t.Out.Skyline)
}

var bellmanLaws = []family.Law[fragref.BellmanIn, fragref.BellmanOut]{
	{Name: "frag.bellman_bounded", Says: "A value is at least 0 and, if the list weighs no more than 1, at most the node's free GPU.", Check: bellmanBounded},
	{Name: "frag.bellman_own_node", Says: "A value depends only on its own node and the list.", Check: bellmanOwnNode},
	devicesInterchangeable(func(s *draw.Source, in *fragref.BellmanIn) { in.Nodes = allRearranged(s, in.Nodes) }, valuesWithin(2)),
	badFrequenciesIgnored(func(in *fragref.BellmanIn) *[]fragref.Entry { return &in.Typical }, valuesWithin(2)),
}

func bellmanBounded(t *bellmanTrial) (err error) {
	bounded := weight(t.In.Typical) <= 1
	for i, n := range t.In.Nodes {
		what, value, slack := fmt.Sprint("node ", i), t.Out.Values[i], 2*tolerance(n, t.In.Typical)
		if err = cmp.Or(err, atMost(what, 0, value, slack)); bounded {
			err = cmp.Or(err, atMost(what, value, float64(n.Total()), slack))
		}
	}
	return err
}

func bellmanOwnNode(t *bellmanTrial) error {
	t.Assume(len(t.In.Nodes) >= 2)
	i := 1 + t.Draw().Index(len(t.In.Nodes)-1)
	alone := fragref.BellmanIn{Nodes: t.In.Nodes[i : i+1], Typical: t.In.Typical}
	return t.CloseOn(fmt.Sprintf("for node %d alone", i), alone, func(_ fragref.BellmanIn, got, all fragref.BellmanOut) error {
		return valuesWithin(2)(alone, got, fragref.BellmanOut{Values: all.Values[i : i+1]})
	})
}

var accumulateLaws = []family.Law[fragref.AccumulateIn, fragref.AccumulateOut]{
	{Name: "frag.add_shows", Says: "An accepted add shows in the result.", Check: addShows},
}

// addShows allows any rounding of the sum. Its bits are another law's business.
func addShows(t *accumulateTrial) error {
	var into, added [frag.NumClasses]float64
	copy(into[:], t.In.Into)
	switch t.In.Op {
	case fragref.AddScaled:
		for i := range min(len(t.In.Other), len(added)) {
			added[i] = float64(*t.In.Gamma * t.In.Other[i])
		}
	case fragref.AddAmount, fragref.AddRatio:
		i := slices.Index(fragref.Classes(), *t.In.Class)
		t.Assert(i >= 0, "it accepts an add to %q, which is no class", *t.In.Class)
		added[i] = float64(*t.In.Value)
	default:
		return family.ErrSkip
	}
	want := lists.Make(len(into), func(i int) float64 { return into[i] + added[i] })
	return allNear("values", t.Out.Values, want, func(i int) float64 { return 0x1p-50 * max(into[i], -into[i], added[i], -added[i]) })
}
