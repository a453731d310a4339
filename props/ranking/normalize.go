package ranking

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// Normalize is the suite for a function that brings the raw scores of a list of
// nodes into a range, as a Kubernetes plugin's NormalizeScore does.
//
// By default it checks [ScoresOneEach], [props.ScoreInRange], [ScoresEqual] and
// [ScoresKeepOrder]. You may claim [ScoresLinear].
type Normalize[N ~int | ~int64 | ~float64] struct {
	// Normalize is given one or more whole numbers, and may work in place.
	Normalize func(raw []N) ([]N, error)

	// Min and Max are the range of results. If both are 0, any finite one will do.
	Min, Max N

	// RawMin and RawMax are the range of raw scores. RawMax is 2³¹-1 if both are 0.
	RawMin, RawMax int64

	Reverse bool // a lower raw score is better
}

// Plan implements [props.Suite].
func (n Normalize[N]) Plan() (*props.Plan, error) {
	if n.RawMin == 0 {
		n.RawMax = cmp.Or(n.RawMax, math.MaxInt32)
	}
	results := scoreRange{float64(n.Min), float64(n.Max)}
	switch err := results.validate(); {
	case n.Normalize == nil:
		return nil, errors.New("the suite's Normalize is not set")
	case n.RawMin > n.RawMax:
		return nil, fmt.Errorf("the suite's RawMin is %d and its RawMax %d", n.RawMin, n.RawMax)
	case err != nil:
		return nil, err
	}
	return props.Model[[]N, []N, []N]{
		Name: "normalize", Mutates: true,
		Gen: func(s *draw.Source) []N {
			return draw.List(s, max(s.Size(), 1), cmp.Or(s.Size(), 24), func(int) N { return N(s.Int64(n.RawMin, n.RawMax)) })
		},
		Call: func(_, raw []N, _ func()) ([]N, error) { return n.Normalize(slices.Clone(raw)) },
		Timed: func(raw []N) func() error {
			return func() error {
				_, err := n.Normalize(raw)
				return err
			}
		},
		Rules: []props.Rule[[]N, []N]{
			{Law: ScoresOneEach, Says: oneEachSays, Check: func(t *props.Trial[[]N, []N]) error { return oneEach(len(t.Out), len(t.In)) }},
			{Law: props.ScoreInRange, Check: eachScore(func(t *props.Trial[[]N, []N], i int) error {
				return results.check(fmt.Sprintf("input[%d]", i), float64(t.Out[i]), t.Tolerance())
			})},
			{Law: ScoresEqual, Says: "Equal raw scores stay equal.", Check: eachScore(n.staysEqual)},
			{Law: ScoresKeepOrder, Says: "A better raw score never ends below a worse one.", Check: eachScore(n.keepsOrder)},
			{Law: ScoresLinear, Says: "Each score lies, but for rounding, on the line from the lowest to the highest.", Claim: true, Check: eachScore(n.linear)},
		},
	}.Plan()
}

func eachScore[N any](check func(t *props.Trial[[]N, []N], i int) error) func(*props.Trial[[]N, []N]) error {
	return func(t *props.Trial[[]N, []N]) error {
		if len(t.Out) != len(t.In) {
			return props.ErrNotExercised
		}
		for i := range t.In {
			if err := check(t, i); err != nil {
				return err
			}
		}
		return nil
	}
}

func (Normalize[N]) staysEqual(t *props.Trial[[]N, []N], i int) error {
	if first := slices.Index(t.In, t.In[i]); differ(float64(t.Out[first]), float64(t.Out[i]), t.Tolerance()) {
		return fmt.Errorf("input[%d] and input[%d] were equal", first, i)
	}
	return nil
}

func (n Normalize[N]) keepsOrder(t *props.Trial[[]N, []N], i int) error {
	for j, raw := range t.In {
		if raw != t.In[i] && (t.In[i] > raw) != n.Reverse && below(float64(t.Out[i]), float64(t.Out[j]), t.Tolerance()) {
			return fmt.Errorf("input[%d] was better than input[%d]", i, j)
		}
	}
	return nil
}

func (Normalize[N]) linear(t *props.Trial[[]N, []N], i int) error {
	lo, hi := slices.Index(t.In, slices.Min(t.In)), slices.Index(t.In, slices.Max(t.In))
	if lo == hi {
		return nil
	}
	along := (float64(t.In[i]) - float64(t.In[lo])) / (float64(t.In[hi]) - float64(t.In[lo]))
	want, got := float64(t.Out[lo])+along*(float64(t.Out[hi])-float64(t.Out[lo])), float64(t.Out[i])
	// Whole scores may be rounded, at the ends of the line as well.
	rounded := got == math.Round(got) && math.Abs(got-want) <= 1
	if !rounded && differ(got, want, t.Tolerance()) {
		return fmt.Errorf("input[%d] should score about %.4g", i, want)
	}
	return nil
}
