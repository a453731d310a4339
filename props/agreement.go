package props

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/props/draw"
)

// An Agreement is the suite for two versions of one function: plain and
// optimized, or old and new. Each gets its own copy of the input.
//
// It checks [AgreementSame]. [CallKeepsInput] and [CallRepeatable] apply to the candidate.
type Agreement[In, Out any] struct {
	Reference func(In) (Out, error)
	Candidate func(In) (Out, error)

	// Gen draws an input. The default fills an In; see [draw.Fill].
	Gen func(*draw.Source) In

	// Equal, if set, compares two answers. The default compares them field by
	// field, with the tolerance for floats, nil equal to empty, and NaN to NaN.
	Equal func(reference, candidate Out) bool
}

type agreeing[In, Out any] struct {
	probe[In, Out]
	reference probe[In, Out]
	equal     func(reference, candidate Out) bool
}

// Plan implements [Suite].
func (a Agreement[In, Out]) Plan() (*Plan, error) {
	if a.Reference == nil || a.Candidate == nil {
		return nil, missing("Reference or Candidate")
	}
	a.Gen = generatorOf(a.Gen)
	gen := func(t *trial) *agreeing[In, Out] {
		c := &agreeing[In, Out]{probe: newProbe(t, a.Gen, a.Candidate), equal: a.Equal}
		c.reference = probe[In, Out]{trial: t, f: a.Reference, in: c.fresh()}
		showDrawn(t, "input", c.in)
		return c
	}
	// Agreement comes first, before a repeated call can overwrite the answer.
	return newPlan[In, Out]("agreement", gen,
		newRule(AgreementSame, (*agreeing[In, Out]).same),
		newRule(CallKeepsInput, (*agreeing[In, Out]).keepsInput),
		newRule(CallRepeatable, (*agreeing[In, Out]).repeatable),
		newRule(CallExpectedErrors, (*agreeing[In, Out]).expectedErrors),
	).timing(calling(a.Gen, a.Candidate)), nil
}

func (c *agreeing[In, Out]) run() {
	c.reference.out, c.reference.err = c.reference.ask(c.reference.in)
	c.probe.run()
}

func (c *agreeing[In, Out]) same() error {
	if crashed(c.err) || crashed(c.reference.err) {
		return ErrNotExercised
	}
	answered := cmp.Or(c.err, c.reference.err) == nil
	want, got := outcomeOf(c.reference.out, c.reference.err, viewOf[Out](c.trial)), outcomeOf(c.out, c.err, viewOf[Out](c.trial))
	if answered && c.equal != nil {
		if c.equal(c.reference.out, c.out) {
			return nil
		}
		return fmt.Errorf("the reference gives %v, and the candidate %v", want, got)
	}
	if d := want.diff(c.likeness(), got); d != nil && !c.tied(want, got) {
		return fmt.Errorf("answer%s is %s in the reference, and %s in the candidate", d.Path, d.A, d.B)
	}
	return exercisedIf(answered)
}
