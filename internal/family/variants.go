package family

// SameOn asks about a variant of the trial's input, which how describes, and
// holds the answer to the trial's.
func (t *Trial[In, Out]) SameOn(how string, variant In) error { return t.Expect(how, variant, t.Out) }

// Expect is [Trial.SameOn] for a variant whose answer must be want.
func (t *Trial[In, Out]) Expect(how string, variant In, want Out) error {
	got, err := t.Ask(variant)
	if err != nil {
		return err
	}
	return Same(how+", the answer", got, want)
}
