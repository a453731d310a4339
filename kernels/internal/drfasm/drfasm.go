// Package drfasm holds the vector routines of package drf. Each does the part of
// its work that suits vector instructions, with the bits of a plain loop, and
// says what it left to the caller's portable code.
package drfasm

import (
	"math"

	"github.com/schedkern/schedkern/kernels"
)

//go:generate go run -C ../asmgen ./drf -out ../drfasm/drf_amd64.s -stubs ../drfasm/drf_amd64.go -pkg drfasm

// lanes is how many resources [MovePair] handles at a time.
const lanes = 4

// Totals are a pool's totals, padded with free resources to whole vectors. The
// generator knows this layout.
type Totals struct {
	total   [kernels.MaxResources]float64
	ceiling [kernels.MaxResources]float64 // on a ratio: 1 where the total is 0
	len     int
}

// NewTotals pads at most [kernels.MaxResources] totals, none of them negative.
func NewTotals(total []float64) Totals {
	t := Totals{len: max((len(total)+lanes-1)/lanes, 1) * lanes}
	for r := range t.len {
		t.total[r], t.ceiling[r] = math.Inf(1), math.Inf(1)
	}
	for r, amount := range total {
		if t.total[r] = amount; amount == 0 {
			t.ceiling[r] = 1
		}
	}
	return t
}

// Len returns the padded length, which is never 0.
func (t *Totals) Len() int { return t.len }
