package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/props/draw"
)

// unaffected is the law that a change to the input leaves the answer the same.
// Change works on a shallow copy, and may report that it has nothing to change.
func unaffected[In, Out any](name, says string, change func(*draw.Source, *In) bool, same func(in In, got, want Out) error) family.Law[In, Out] {
	return family.Law[In, Out]{Name: name, Says: says, Check: func(t *family.Trial[In, Out]) error {
		changed := t.In
		t.Assume(change(t.Draw(), &changed))
		return t.CloseOn("after the change", changed, same)
	}}
}

func devicesInterchangeable[In, Out any](rearrange func(*draw.Source, *In), same func(In, Out, Out) error) family.Law[In, Out] {
	return unaffected("frag.devices_interchangeable",
		"Reordering a node's GPUs, or adding one with nothing free, changes nothing but the indices of those chosen.",
		func(s *draw.Source, in *In) bool { rearrange(s, in); return true }, same)
}

func rearranged(s *draw.Source, n fragref.Node) fragref.Node {
	if len(n.GPUs) < kernels.MaxGPUs && s.Bool() {
		n.GPUs = append(slices.Clone(n.GPUs), 0)
	}
	n.GPUs = draw.Shuffled(s, n.GPUs)
	return n
}

func allRearranged(s *draw.Source, nodes []fragref.Node) []fragref.Node {
	return lists.Map(nodes, func(n fragref.Node) fragref.Node { return rearranged(s, n) })
}

func badFrequenciesIgnored[In, Out any](list func(*In) *[]fragref.Entry, same func(In, Out, Out) error) family.Law[In, Out] {
	return unaffected("frag.bad_frequencies_ignored",
		"A typical pod whose frequency is not from 0 to 1 has no effect.",
		func(s *draw.Source, in *In) bool {
			typical := list(in)
			kept := slices.DeleteFunc(slices.Clone(*typical), func(e fragref.Entry) bool { return !counts(e) })
			if len(kept) == len(*typical) {
				bad := fragref.Entry{Pod: drawer{Source: s}.pod(), Freq: badFrequency(s)}
				kept = slices.Insert(kept, s.Index(len(kept)+1), bad)
			}
			*typical = kept
			return true
		}, same)
}

// atMost allows a to pass b by slack.
func atMost(what string, a, b, slack float64) error {
	if a <= b+slack {
		return nil
	}
	return fmt.Errorf("%s: %v is above %v", what, a, b)
}

func sum(values []float64) float64 {
	total := 0.0
	for _, v := range values {
		total += v
	}
	return total
}
