package frag

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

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
