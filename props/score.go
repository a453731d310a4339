package props

import (
	"errors"
	"fmt"
	"maps"

	"github.com/schedkern/schedkern/props/draw"
)

// A Score is the suite for a function that rates a node or a device for a
// request. Its model is an [Offer].
//
// By default it checks [ScoreInRange]. You may claim [ScorePacks] or [ScoreSpreads].
type Score[In any] struct {
	Score func(In) (float64, error)

	// Min and Max are the range of scores. If both are 0, any finite score will do.
	Min, Max float64

	// Filtered says that the function is only ever called where the request fits.
	Filtered bool

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Offer)
	Build    func(Offer) In
	Gen      func(*draw.Source) In
	Describe func(In) Offer
}

// Plan implements [Suite].
func (sc Score[In]) Plan() (*Plan, error) {
	if sc.Score == nil {
		return nil, missing("Score")
	}
	if !(sc.Min <= sc.Max) {
		return nil, fmt.Errorf("the suite's Min is %v and its Max %v", sc.Min, sc.Max)
	}
	f := function[Offer, In, float64]{
		source: inputs[Offer, In]{sc.Shape, sc.Adjust, sc.Build, sc.Gen, sc.Describe}.from(Shape.Offer, fuller),
		name:   "score", invoke: sc.call, timed: sc.timed,
		margin: func(_ Offer, tolerance float64) float64 { return tolerance },
	}
	return f.plan(
		onAnswers(ScoreInRange, sc.inRange),
		onPairs(ScorePacks, scoreMoves(1)),
		onPairs(ScoreSpreads, scoreMoves(-1)),
	)
}

var errFilteredOut = fmt.Errorf("the request does not fit: %w", ErrNotExercised)

func (sc Score[In]) call(_ *trial, o Offer, in In) (float64, error) {
	if sc.Filtered && !o.surelyFits() {
		return 0, errFilteredOut
	}
	return sc.Score(in)
}

func (sc Score[In]) timed(o Offer, in In) func() error {
	if sc.Filtered && !o.surelyFits() {
		return func() error { return errFilteredOut }
	}
	return bare[Offer](sc.Score)(o, in)
}

func (sc Score[In]) inRange(t *trial, o Offer, score float64) error {
	var fault string
	switch {
	case !finite(score):
		fault = "the score is not finite"
	case (sc.Min != 0 || sc.Max != 0) && (t.below(score, sc.Min) || t.below(sc.Max, score)):
		fault = fmt.Sprintf("the score is not from %v to %v", sc.Min, sc.Max)
	default:
		return nil
	}
	if !o.surelyFits() {
		fault += ". The request does not fit; if the function never sees that, set the suite's Filtered"
	}
	return errors.New(fault)
}

// scoreMoves checks that filling a node moves its score only in the given direction.
func scoreMoves(direction float64) func(t *trial, emptier, fuller answer[Offer, float64]) error {
	return func(t *trial, emptier, fuller answer[Offer, float64]) error {
		a, b := emptier.model, fuller.model
		if !maps.Equal(a.Node.Capacity, b.Node.Capacity) || !maps.Equal(a.Request, b.Request) || !b.Node.Used.covers(a.Node.Used) || !b.surelyFits() {
			return ErrNotExercised
		}
		if t.below(direction*fuller.out, direction*emptier.out) {
			return fmt.Errorf("with %s used the score is %v, and with %s used it is %v", brief(a.Node.Used), emptier.out, brief(b.Node.Used), fuller.out)
		}
		return nil
	}
}

func fuller(shape Shape, s *draw.Source, o Offer) Offer {
	room := Node{Capacity: o.Node.Capacity, Used: o.Request}.Free()
	o.Node.Used = shape.raised(s, o.Node.Used, room)
	return o
}
