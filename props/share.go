package props

import (
	"fmt"
	"maps"
	"math"

	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A Share is the suite for a function that says how much of a cluster a queue
// or job uses, such as a dominant resource share. Its model is a [Usage]. The
// share may be on any scale.
//
// By default it checks [ShareValid], [ShareIdle], [ShareMonotone],
// [ShareFaithful] and [ShareNoWrap]. You may claim [ShareExact].
type Share[In any] struct {
	Share func(In) (float64, error)

	// Ratio is the quantity that the share stands for. It is asked only where
	// no divisor is zero. The default is the largest used/total of any
	// resource, divided by the weight.
	Ratio func(Usage) float64

	// ZeroTotal, if set, is the share of using only resources whose total is 0,
	// such as 1. Otherwise any share will do there, +Inf included.
	ZeroTotal *float64

	// Resolution, if set, is the least difference between ratios that the share
	// must show: 0.001 for one that is rounded to thousandths on purpose.
	Resolution float64

	// Cap, if set, is the ratio at which the share stops growing on purpose.
	Cap float64

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Usage)
	Build    func(Usage) In
	Gen      func(*draw.Source) In
	Describe func(In) Usage
}

type shareAnswer = answer[Usage, float64]

// Plan implements [Suite].
func (sh Share[In]) Plan() (*Plan, error) {
	if sh.Share == nil {
		return nil, missing("Share")
	}
	if sh.Ratio == nil {
		sh.Ratio = dominantRatio
	}
	f := function[Usage, In, float64]{
		source: inputs[Usage, In]{sh.Shape, sh.Adjust, sh.Build, sh.Gen, sh.Describe}.from(Shape.Usage, usingMore),
		name:   "share", invoke: plain[Usage](sh.Share), timed: bare[Usage](sh.Share),
	}
	return f.plan(
		onAnswers(ShareValid, sh.valid),
		onAnswers(ShareIdle, sh.idle),
		onPairs(ShareMonotone, shareMonotone),
		onPairs(ShareFaithful, sh.faithful),
		newRule(ShareNoWrap, sh.noWrap).needing(sh.Shape.reachesHuge(), "a Shape.Max of 2^30 or more"),
		onAnswers(ShareExact, sh.exact),
	)
}

func dominantRatio(u Usage) float64 {
	ratio := 0.0
	for name, used := range u.Used {
		if used > 0 {
			ratio = max(ratio, float64(used)/float64(u.Total[name]))
		}
	}
	return ratio / float64(u.Weight)
}

// ratio is false where a divisor is zero, or Ratio has no finite value.
func (sh Share[In]) ratio(u Usage) (ratio float64, defined bool) {
	for name, used := range u.Used {
		if used > 0 && u.Total[name] == 0 {
			return 0, false
		}
	}
	if u.Weight == 0 {
		return 0, false
	}
	ratio = sh.Ratio(u)
	if sh.Cap > 0 {
		ratio = min(ratio, sh.Cap)
	}
	return ratio, finite(ratio)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (u Usage) largest() int64 { return max(u.Used.largest(), u.Total.largest()) }

// usesOnlyZeroTotals needs the zeros to be there, for many shares skip an absent total.
func (u Usage) usesOnlyZeroTotals() bool {
	for name, used := range u.Used {
		if total, listed := u.Total[name]; used > 0 && (total > 0 || !listed) {
			return false
		}
	}
	return u.Used.largest() > 0 && u.Weight == 1
}

func (sh Share[In]) valid(t *trial, u Usage, share float64) error {
	if err := laws.NotNegative(share); err != nil || sh.ZeroTotal == nil {
		return err
	}
	if u.usesOnlyZeroTotals() && !inspect.Close(share, *sh.ZeroTotal, t.tolerance) {
		return fmt.Errorf("the total is zero, for which the stated share is %v", *sh.ZeroTotal)
	}
	return exercisedIf(u.usesOnlyZeroTotals())
}

func (sh Share[In]) idle(_ *trial, u Usage, share float64) error {
	for _, total := range u.Total {
		if total == 0 {
			return ErrNotExercised
		}
	}
	if ratio, defined := sh.ratio(u); !defined || ratio != 0 || len(u.Total) == 0 {
		return ErrNotExercised
	}
	if share != 0 {
		return fmt.Errorf("the exact ratio is 0, but the share is %v", share)
	}
	return nil
}

func shareMonotone(t *trial, less, more shareAnswer) error {
	if !maps.Equal(less.model.Total, more.model.Total) || less.model.Weight != more.model.Weight || !more.model.Used.covers(less.model.Used) {
		return ErrNotExercised
	}
	return laws.Monotone(shareOf(less), shareOf(more), t.below)
}

func shareOf(a shareAnswer) laws.Share[briefResources] {
	return laws.Share[briefResources]{Using: briefResources(a.model.Used), Share: a.out}
}

// briefResources is put into words only if a message needs it.
type briefResources Resources

func (r briefResources) String() string { return brief(Resources(r)) }

// ordered checks two answers, the first of which should be no higher. If strict,
// it should be lower where the ratios are apart.
func (sh Share[In]) ordered(t *trial, low, high shareAnswer, strict bool) error {
	x, xDefined := sh.ratio(low.model)
	y, yDefined := sh.ratio(high.model)
	if !xDefined || !yDefined || x > y {
		return ErrNotExercised
	}
	// Of ratios this near, rounding may put either first, if only just.
	near := !t.below(x, y) || y-x <= sh.Resolution*(1+t.tolerance)
	switch {
	case t.below(high.out, low.out) && (t.below(x, y) || sh.Resolution == 0):
		return fmt.Errorf("the exact ratios are %v and %v, but the shares are %v and %v. If the share stands for another quantity, set the suite's Ratio", x, y, low.out, high.out)
	case strict && !near && low.out >= high.out:
		return fmt.Errorf("the exact ratios are %v and %v, but both shares are %v. If that is meant, set the suite's Resolution or Cap", x, y, low.out)
	}
	return exercisedIf(!near)
}

func (sh Share[In]) faithful(t *trial, low, high shareAnswer) error {
	if max(low.model.largest(), high.model.largest()) > ordinaryMax {
		return ErrNotExercised // a share may saturate there
	}
	return sh.ordered(t, low, high, true)
}

func (sh Share[In]) noWrap(j judgement[Usage, float64]) error {
	return judgeEach(len(j.answers), func(i int) error {
		a, other := j.answers[i], j.answers[len(j.answers)-1-i]
		switch {
		case max(a.model.largest(), other.model.largest()) < huge || crashed(a.err):
			return ErrNotExercised
		case refused(a.err):
			return nil
		case a.out < 0 && a.model.largest() >= huge:
			return fmt.Errorf("the share is %v", a.out)
		case other.err != nil:
			return ErrNotExercised
		}
		return sh.ordered(j.trial, a, other, false)
	})
}

func (sh Share[In]) exact(t *trial, u Usage, share float64) error {
	ratio, defined := sh.ratio(u)
	if defined && !inspect.Close(share, ratio, t.tolerance) && !(math.Abs(share-ratio) <= sh.Resolution) {
		return fmt.Errorf("the exact ratio is %v", ratio)
	}
	return exercisedIf(defined)
}

func usingMore(shape Shape, s *draw.Source, u Usage) Usage {
	return Usage{shape.raised(s, u.Used, u.Total), u.Total, u.Weight}
}
