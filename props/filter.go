package props

import (
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
)

// A Filter is the suite for a function that says whether a request fits in what
// a node has free. Its model is an [Offer].
//
// By default it checks [FilterSound] and [FilterComplete]. Either answer passes
// where the node is over-full only in resources that the request does not need.
type Filter[In any] struct {
	Fits func(In) (bool, error)

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Offer)
	Build    func(Offer) In
	Gen      func(*draw.Source) In
	Describe func(In) Offer
}

// Plan implements [Suite].
func (fi Filter[In]) Plan() (*Plan, error) {
	if fi.Fits == nil {
		return nil, missing("Fits")
	}
	f := function[Offer, In, bool]{
		source: inputs[Offer, In]{fi.Shape, fi.Adjust, fi.Build, fi.Gen, fi.Describe}.from(Shape.Offer, nil),
		name:   "filter", invoke: plain[Offer](fi.Fits), timed: bare[Offer](fi.Fits),
	}
	return f.plan(onAnswers(FilterSound, filterSound), onAnswers(FilterComplete, filterComplete))
}

func filterSound(_ *trial, o Offer, fits bool) error {
	err := fitError(o.Request, o.Node.Free())
	if err != nil && fits {
		return err
	}
	return exercisedIf(err != nil)
}

func filterComplete(_ *trial, o Offer, fits bool) error {
	if !o.surelyFits() {
		return ErrNotExercised
	}
	if !fits {
		return fmt.Errorf("the request fits in the %s that is free", brief(o.Node.Free()))
	}
	return nil
}
