package props

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/props/draw"
)

// A Count is the suite for a function that says how many copies of a request fit
// on a node. Its model is an [Offer].
//
// By default it checks [CountFits] and [CountMaximal].
type Count[In any] struct {
	Count func(In) (int64, error)

	// Cap is the count at which the function stops counting on purpose, such as
	// a limit of pods. The default is 2³¹-1.
	Cap int64

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Offer)
	Build    func(Offer) In
	Gen      func(*draw.Source) In
	Describe func(In) Offer
}

// Plan implements [Suite].
func (c Count[In]) Plan() (*Plan, error) {
	if c.Count == nil {
		return nil, missing("Count")
	}
	f := function[Offer, In, int64]{
		source: inputs[Offer, In]{c.Shape, c.Adjust, c.Build, c.Gen, c.Describe}.from(Shape.Offer, nil),
		name:   "count", invoke: plain[Offer](c.Count), timed: bare[Offer](c.Count),
	}
	return f.plan(onAnswers(CountFits, countFits), onAnswers(CountMaximal, c.maximal))
}

// copies is how many copies of the request fit, unless it asks for nothing.
func (o Offer) copies() (count int64, bounded bool) {
	count, free := int64(math.MaxInt64), o.Node.Free()
	for name, amount := range o.Request {
		if amount > 0 {
			count, bounded = min(count, max(free[name], 0)/amount), true
		}
	}
	return count, bounded
}

func countFits(_ *trial, o Offer, count int64) error {
	copies, bounded := o.copies()
	switch {
	case count < 0:
		return errors.New("the count is negative")
	case count > copies:
		return fmt.Errorf("only %d fit in the %s that is free", copies, brief(o.Node.Free()))
	}
	return exercisedIf(bounded)
}

func (c Count[In]) maximal(_ *trial, o Offer, count int64) error {
	copies, bounded := o.copies()
	if !bounded || count < 0 || !o.surelyFits() {
		return ErrNotExercised
	}
	if count < copies && count != cmp.Or(c.Cap, math.MaxInt32) {
		return fmt.Errorf("%d fit in the %s that is free", copies, brief(o.Node.Free()))
	}
	return nil
}
