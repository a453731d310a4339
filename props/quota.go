package props

import (
	"errors"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/props/draw"
)

// A Quota is the suite for a function that says whether one more request fits
// under a limit. Its model is an [Admission], in whole units of the finest step
// that your amounts take: if quotas come in tenths of a GPU, let Build divide by 10.
//
// By default it checks [QuotaWithinLimit], [QuotaAdmits] and [QuotaNoWrap],
// which leave the function the tolerance around the limit. You may claim [QuotaExact].
type Quota[In any] struct {
	Admit func(In) (bool, error)

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Admission)
	Build    func(Admission) In
	Gen      func(*draw.Source) In
	Describe func(In) Admission
}

// Plan implements [Suite].
func (q Quota[In]) Plan() (*Plan, error) {
	if q.Admit == nil {
		return nil, missing("Admit")
	}
	f := function[Admission, In, bool]{
		source: inputs[Admission, In]{q.Shape, q.Adjust, q.Build, q.Gen, q.Describe}.from(Shape.Admission, nil),
		name:   "quota", invoke: plain[Admission](q.Admit), timed: bare[Admission](q.Admit),
	}
	return f.plan(
		onAnswers(QuotaWithinLimit, ordinarily(quotaWithinLimit)),
		onAnswers(QuotaAdmits, ordinarily(quotaAdmits)),
		onCalls(QuotaNoWrap, quotaNoWrap).needing(q.Shape.reachesHuge(), "a Shape.Max of 2^30 or more"),
		onAnswers(QuotaExact, quotaExact),
	)
}

// sums saturate.
func (a Admission) sums() (held, all int64) {
	for _, amount := range a.Held {
		held = add(held, amount)
	}
	return held, add(held, a.Asked)
}

func (a Admission) largest() int64 {
	_, sum := a.sums()
	return max(sum, a.Limit)
}

// ordinarily leaves the largest amounts to QuotaNoWrap, so that a sum that wraps
// can be waived without waiving the rest.
func ordinarily(check func(*trial, Admission, bool) error) func(*trial, Admission, bool) error {
	return func(t *trial, a Admission, admitted bool) error {
		if a.largest() > 1<<53 {
			return ErrNotExercised
		}
		return check(t, a, admitted)
	}
}

func quotaWithinLimit(t *trial, a Admission, admitted bool) error {
	// Asking for nothing may pass even where the limit is already exceeded, and a
	// 32-bit sum that saturates never exceeds the largest limit.
	_, sum := a.sums()
	over := a.Asked > 0 && a.Limit != math.MaxInt32 && t.below(float64(a.Limit), float64(sum))
	if over && admitted {
		return fmt.Errorf("it is admitted, but the sum is %s and the limit %d", sumText(sum), a.Limit)
	}
	return exercisedIf(over)
}

func sumText(sum int64) string {
	if sum == math.MaxInt64 {
		return "2^63-1 or more"
	}
	return brief(sum)
}

func quotaAdmits(t *trial, a Admission, admitted bool) error {
	_, sum := a.sums()
	under := t.below(float64(sum), float64(a.Limit))
	if under && !admitted {
		return fmt.Errorf("it is turned down, but the sum is %d and the limit %d", sum, a.Limit)
	}
	return exercisedIf(under)
}

func quotaNoWrap(t *trial, a answer[Admission, bool]) error {
	switch {
	case a.model.largest() < huge || crashed(a.err):
		return ErrNotExercised
	case refused(a.err):
		return nil
	}
	if err := quotaWithinLimit(t, a.model, a.out); !errors.Is(err, ErrNotExercised) {
		return err
	}
	return quotaAdmits(t, a.model, a.out)
}

func quotaExact(_ *trial, a Admission, admitted bool) error {
	switch _, sum := a.sums(); {
	case sum > ordinaryMax || a.Limit == math.MaxInt32:
		return ErrNotExercised
	case sum == a.Limit && !admitted:
		return fmt.Errorf("it is turned down, but the sum is exactly the limit of %d", a.Limit)
	case sum == a.Limit+1 && a.Asked > 0 && admitted:
		return fmt.Errorf("it is admitted, but the sum is one more than the limit of %d", a.Limit)
	default:
		return exercisedIf(sum == a.Limit || sum == a.Limit+1)
	}
}
