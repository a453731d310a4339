package family

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props/draw"
)

// A Law is something that must hold of a kernel's answers, whoever gives them.
type Law[In, Out any] struct {
	Name string // family.some_words; several kernels may share it
	Says string // one plain sentence

	// Check returns nil if the law held, [ErrSkip] if its premises did not, and
	// otherwise what is wrong. It runs on recorded and damaged inputs as well as
	// generated ones, and on wrong answers. It must not call the reference to
	// get the expected answer: that is another law.
	Check func(*Trial[In, Out]) error

	// OnRefusal has Check see refusals too, other than the two shared ones.
	OnRefusal bool
}

// LawInfo names a law and says what it demands.
type LawInfo struct {
	Name string `json:"name"`
	Says string `json:"says"`
}

// The laws that the harness holds every kernel to.
var (
	lawAnswers   = LawInfo{"kernel.answers", "It gives a well-formed answer or one of its named refusals, and never panics."}
	LawAgrees    = LawInfo{"kernel.agrees", "It gives the recorded answer or, where there is none, the reference's."}
	lawUnchanged = LawInfo{"kernel.input_unchanged", "It leaves its input as it was."}
	lawRepeats   = LawInfo{"kernel.repeats", "Asked again, it gives the same answer."}

	CommonLaws = []LawInfo{lawAnswers, LawAgrees, lawUnchanged, lawRepeats}
)

// ErrSkip is what a law returns when it has nothing to say about an input.
var ErrSkip = engine.ErrSkip

// A Trial is an input and the answer under test. A law must change neither.
type Trial[In, Out any] struct {
	In In
	Answer[Out]

	*Witness
	def *Def[In, Out]
}

// A Witness lets a law put further questions to the implementation under test.
type Witness struct {
	impl    Impl
	trial   *engine.Trial
	seed    []byte
	source  *draw.Source
	broken  error // why no further question can be asked
	stopped error // the verdict with which [Witness.Require] ended the law
}

// Require ends the law at once with the verdict err, unless that is nil. Like a
// test's Fatal, it serves the steps that the rest of the law depends on.
func (w *Witness) Require(err error) {
	if err != nil {
		w.stopped = err
		panic(err)
	}
}

// Assert ends the law with the formatted message unless its claim holds.
func (w *Witness) Assert(claim bool, format string, args ...any) {
	if !claim {
		w.Require(fmt.Errorf(format, args...))
	}
}

// Assume ends the law with [ErrSkip] unless its premise holds.
func (w *Witness) Assume(premise bool) {
	if !premise {
		w.Require(ErrSkip)
	}
}

// run returns the verdict of a law or a check, however it ends.
func (w *Witness) run(check func() error) error {
	w.stopped = nil
	err := engine.Protect(check)
	return cmp.Or(w.stopped, err)
}

// Draw returns a source for a law's own choices, such as a permutation. It
// depends only on the input, so a case needs nothing else to be replayed.
func (w *Witness) Draw() *draw.Source {
	if w.source == nil {
		w.source = (*draw.Source)(stream.Random(uint64(crc32.ChecksumIEEE(w.seed)), "", 0))
	}
	return w.source
}

// Ask returns the answer of the implementation under test to another input.
// See [Ask] for the error.
func (t *Trial[In, Out]) Ask(in In) (Out, error) { return Ask(t.Witness, t.def, in) }

// MustAsk is [Trial.Ask] for a law that ends on an error.
func (t *Trial[In, Out]) MustAsk(in In) Out {
	out, err := t.Ask(in)
	t.Require(err)
	return out
}

// Ask returns the answer of the implementation under test for any kernel.
//
// A law can return the error as it is. That is [ErrSkip] if the kernel is not
// defined on the input or is not supported, and otherwise counts against the
// law. It wraps the [kernels.Refusal], if there was one.
func Ask[In, Out any](w *Witness, d *Def[In, Out], in In) (Out, error) {
	var none Out
	w.trial.Beat()
	other := &input[In, Out]{def: d, value: in}
	if w.broken != nil || (w.impl.IsForeign() && !other.Defined()) {
		return none, ErrSkip
	}
	got, err := other.answer(w.impl)
	if fault := (*faultError)(nil); errors.As(err, &fault) {
		return none, fmt.Errorf("on %s: %w", other.JSON(), fault.cause)
	}
	switch {
	case errors.Is(err, ErrDeclined):
		return none, ErrSkip
	case err != nil:
		w.broken = err
		return none, ErrSkip
	case outside(got.Refusal) && !w.impl.IsForeign():
		return none, ErrSkip
	case got.Refusal != "":
		return none, fmt.Errorf("%s refuses %s: %w", d.Name, other.JSON(), got.Refusal)
	}
	return got.Out, nil
}

// outside reports whether a refusal says that the kernel is not defined on the input.
func outside(r kernels.Refusal) bool { return r == kernels.ErrOutOfRange || r == kernels.ErrTooLarge }

// Same returns nil if two values are the same in a case, bit for bit, and
// otherwise says where they first differ, calling them what.
func Same[T any](what string, got, want T) error { return differ(what, encode(got), encode(want)) }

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

// A Check covers calls of the fast version that have no cases of their own, such
// as a batch form of the kernel. Unlike a [Law], it says nothing of other programs.
type Check[In, Out any] struct {
	Of string // the calls

	// Run says what is wrong with them on one path, or returns [ErrSkip]. The
	// trial's answer, which may be a refusal, is known to be right.
	Run func(*Trial[In, Out], isa.Set) error
}

// check returns the first fault that the kernel's checks find in impl, if that
// is a path of the fast version.
func (d *Def[In, Out]) check(t *Trial[In, Out], impl Impl) error {
	if impl.IsForeign() || impl.reference || outside(t.Refusal) {
		return nil
	}
	for _, c := range d.Checks {
		if err := t.run(func() error { return c.Run(t, impl.set) }); engine.Broken(err) {
			return fmt.Errorf("%s: %w", c.Of, err)
		}
	}
	return nil
}
