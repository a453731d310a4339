package family

import (
	"errors"
	"fmt"
)

// SameOn asks about a variant of the trial's input, which how describes, and
// holds the answer to the trial's. If that is a refusal, so must the variant's be.
func (t *Trial[In, Out]) SameOn(how string, variant In) error {
	if t.Refusal == "" {
		return t.Expect(how, variant, t.Out)
	}
	_, err := t.Ask(variant)
	switch {
	case err == nil:
		return fmt.Errorf("%s, it is no longer refused", how)
	case errors.Is(err, t.Refusal):
		return nil
	}
	return err
}

// Expect is [Trial.SameOn] for a variant whose answer must be want.
func (t *Trial[In, Out]) Expect(how string, variant In, want Out) error {
	return t.CloseOn(how, variant, func(in In, got, _ Out) error { return Identical(in, got, want) })
}

// CloseOn is [Trial.SameOn] for answers that may differ as far as near allows.
// Like [Def.Close], near is given the trial's input and the two answers.
func (t *Trial[In, Out]) CloseOn(how string, variant In, near func(in In, got, want Out) error) error {
	if err := near(t.In, t.MustAsk(variant), t.Out); err != nil {
		return fmt.Errorf("%s, %w", how, err)
	}
	return nil
}

// Identical is the comparison for [Trial.CloseOn] that allows no difference.
func Identical[In, Out any](_ In, got, want Out) error { return Same("the answer", got, want) }
