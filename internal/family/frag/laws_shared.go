package frag

import (
	"cmp"
	"fmt"
	"math"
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

func counts(e fragref.Entry) bool { return e.Freq >= 0 && e.Freq <= 1 }

// weight returns the sum of the frequencies that count.
func weight(typical []fragref.Entry) float64 {
	w := 0.0
	for _, e := range typical {
		if counts(e) {
			w += float64(e.Freq)
		}
	}
	return w
}

// ratioTolerance is how far regrouping may move a sum of frequencies.
func ratioTolerance(typical []fragref.Entry) float64 { return 1e-12 * max(weight(typical), 1) }

// tolerance is the same for an amount of the node's GPU.
func tolerance(n fragref.Node, typical []fragref.Entry) float64 {
	return float64(float64(n.Total()) * ratioTolerance(typical))
}

func near(what string, got, want, slack float64) error {
	if math.Abs(got-want) <= slack {
		return nil
	}
	return fmt.Errorf("%s is %v, not within %.3g of %v", what, got, slack, want)
}

func allNear(what string, got, want []float64, slack func(i int) float64) error {
	if len(got) != len(want) {
		return fmt.Errorf("%s has %d numbers, not %d", what, len(got), len(want))
	}
	for i := range got {
		if err := near(fmt.Sprintf("%s[%d]", what, i), got[i], want[i], slack(i)); err != nil {
			return err
		}
	}
	return nil
}

func each(slack float64) func(int) float64 { return func(int) float64 { return slack } }

// The comparisons below allow so many times the tolerance: once against the
// plain order, and twice between two answers that may each have used it up.

func ratiosWithin(times float64) func(in fragref.MeasureIn, got, want fragref.RatioOut) error {
	return func(in fragref.MeasureIn, got, want fragref.RatioOut) error {
		slack := times * ratioTolerance(in.Typical)
		return cmp.Or(
			allNear("ratio", got.Ratio, want.Ratio, each(slack)),
			near("unusable", got.Unusable, want.Unusable, slack),
			allNear("scaled", got.Scaled, want.Scaled, each(times*tolerance(in.Node, in.Typical))),
		)
	}
}

func amountsWithin(times float64) func(in fragref.MeasureIn, got, want fragref.AmountOut) error {
	return func(in fragref.MeasureIn, got, want fragref.AmountOut) error {
		slack := times * tolerance(in.Node, in.Typical)
		return cmp.Or(
			allNear("amount", got.Amount, want.Amount, each(slack)),
			near("score", got.Score, want.Score, slack),
			near("lacking", got.Lacking, want.Lacking, slack),
		)
	}
}

func valuesWithin(times float64) func(in fragref.BellmanIn, got, want fragref.BellmanOut) error {
	return func(in fragref.BellmanIn, got, want fragref.BellmanOut) error {
		if len(want.Values) != len(in.Nodes) {
			return fmt.Errorf("%d values for %d nodes", len(want.Values), len(in.Nodes))
		}
		perThousandth := times * ratioTolerance(in.Typical)
		return allNear("values", got.Values, want.Values, func(i int) float64 { return perThousandth * float64(in.Nodes[i].Total()) })
	}
}
