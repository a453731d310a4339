package family

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/memory"
)

// Judging says whose answers to judge, and by what.
type Judging struct {
	// Impls must all agree with what is expected. Only the first is held to the
	// kernel's own laws, since this project's paths must give the same bits.
	Impls []Impl

	// Recorded lists the acceptable answers. If it is empty, the reference decides.
	Recorded []json.RawMessage

	// NoLaws leaves out the kernel's own laws, unless they can explain a wrong answer.
	NoLaws bool

	// OnlyLaw, if set, leaves out all of the kernel's own laws but the one named.
	OnlyLaw string

	trial *engine.Trial // that of the [Search], if there is one
}

// A Finding is a broken law.
type Finding struct {
	Kernel, Impl  string
	Law           LawInfo
	Detail        string
	In, Got, Want []byte // Got and Want may be nil

	// Wrong says that the answer to this very input is wrong. Otherwise the
	// fault may lie in the answer to an input that a law derived from it.
	Wrong bool
}

func (f *Finding) Error() string {
	text := fmt.Sprintf("%s (%s) breaks %s: %s\n  %s\n  in:   %s", f.Kernel, f.Impl, f.Law.Name, f.Law.Says, f.Detail, f.In)
	if f.Got != nil {
		text += fmt.Sprintf("\n  got:  %s", f.Got)
	}
	if f.Want != nil && !bytes.Equal(f.Got, f.Want) {
		text += fmt.Sprintf("\n  want: %s", f.Want)
	}
	return text
}

// A verdict gathers what is known about one implementation's answer to one input.
type verdict[In, Out any] struct {
	*input[In, Out]
	impl Impl
	got  Answer[Out]
	want []Answer[Out]
}

func (in *input[In, Out]) Judge(j Judging) error {
	j.trial = cmp.Or(j.trial, new(engine.Trial))
	want, err := in.acceptable(j.Recorded)
	if err != nil {
		return err
	}
	var first *verdict[In, Out]
	for _, impl := range j.Impls {
		j.trial.Beat()
		v := &verdict[In, Out]{input: in, impl: impl, want: want}
		if err := v.judge(j, first); err != nil {
			return err
		}
		if first == nil && !impl.reference {
			first = v
		}
		j.NoLaws = true
	}
	return nil
}

// acceptable returns the recorded answers, or else the reference's.
func (in *input[In, Out]) acceptable(recorded []json.RawMessage) ([]Answer[Out], error) {
	in.JSON()
	var answers []Answer[Out]
	for _, out := range recorded {
		answer, err := parseAnswer[Out](out)
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	if answers != nil {
		return answers, nil
	}
	v := &verdict[In, Out]{input: in, impl: Reference}
	want, err := in.expected()
	if err != nil {
		return nil, v.finding(lawAnswers, err, true)
	}
	if in.def.ranOut(want) {
		return nil, ErrDeclined
	}
	return []Answer[Out]{want}, v.unchanged()
}

func (d *Def[In, Out]) ranOut(a Answer[Out]) bool {
	return d.OutOfSteps != nil && errors.Is(a.cause, d.OutOfSteps)
}

// judge returns the finding against one implementation. otherPath, unless
// nil, is another path of the fast version.
func (v *verdict[In, Out]) judge(j Judging, otherPath *verdict[In, Out]) (err error) {
	v.got, err = v.answer(v.impl)
	if fault := (*faultError)(nil); errors.As(err, &fault) {
		finding := v.finding(lawAnswers, fault.cause, true)
		finding.Got = fault.out
		return finding
	} else if err != nil {
		return err
	}
	if err := v.unchanged(); err != nil || v.def.ranOut(v.got) {
		return err
	}
	wrong := v.disagreement(otherPath)
	if errors.Is(wrong, memory.ErrCapped) {
		return wrong // there was no room to compare the answers, which is no fault of theirs
	}
	if wrong != nil || !j.NoLaws {
		if err := v.laws(j, wrong != nil); err != nil {
			return err
		}
	}
	if wrong != nil {
		return v.finding(LawAgrees, wrong, true)
	}
	if err := v.def.check(&Trial[In, Out]{In: v.value, Answer: v.got, Witness: &Witness{impl: v.impl, trial: j.trial, seed: v.JSON()}, def: v.def}, v.impl); err != nil {
		return v.finding(LawAgrees, err, false)
	}
	if j.NoLaws {
		return nil
	}
	return v.repeats()
}

func (v *verdict[In, Out]) unchanged() error {
	if v.impl.IsForeign() || v.unread {
		return nil
	}
	if err := differ("in", encode(v.value), v.JSON()); err != nil {
		return v.finding(lawUnchanged, err, true)
	}
	return nil
}

func (v *verdict[In, Out]) disagreement(otherPath *verdict[In, Out]) (err error) {
	for _, want := range v.want {
		if err = v.def.mismatch(v.value, v.got, want); err == nil {
			break
		}
	}
	switch {
	case v.impl.IsForeign():
		if err != nil && v.def.Permits != nil && v.permitted() {
			return nil
		}
	case err != nil || v.impl.reference:
	case otherPath != nil:
		if err := Same("the answer", v.got, otherPath.got); err != nil {
			return fmt.Errorf("it differs from %s: %w", otherPath.impl.Name, err)
		}
	case len(v.want) > 1:
		// Of several answers that upstream can give, this project gives one.
		if want, err := v.expected(); err == nil {
			return v.def.mismatch(v.value, v.got, want)
		}
	}
	return err
}

// permitted takes a panic on an answer of the wrong shape for a no.
func (v *verdict[In, Out]) permitted() (ok bool) {
	_ = engine.Protect(func() error {
		ok = v.def.Permits(v.value, v.got)
		return nil
	})
	return ok
}

func (v *verdict[In, Out]) laws(j Judging, wrong bool) error {
	if outside(v.got.Refusal) || (wrong && outside(v.want[0].Refusal)) {
		return nil
	}
	for _, law := range v.def.Laws {
		if (v.got.Refusal != "" && !law.OnRefusal) || (j.OnlyLaw != "" && j.OnlyLaw != law.Name) {
			continue
		}
		witness := &Witness{impl: v.impl, trial: j.trial, seed: v.JSON()}
		err := witness.run(func() error {
			return law.Check(&Trial[In, Out]{In: v.value, Answer: v.got, Witness: witness, def: v.def})
		})
		panicked := errors.As(err, new(*engine.PanicError))
		switch {
		case witness.broken != nil:
			return witness.broken
		case panicked && wrong: // a law may trust the shape of an answer
		case engine.Broken(err):
			return v.finding(LawInfo{law.Name, law.Says}, err, wrong)
		default:
			j.trial.Judge(law.Name, err)
		}
	}
	return nil
}

// repeats runs the fast version twice on one state, as a benchmark does.
func (v *verdict[In, Out]) repeats() error {
	if v.impl.IsForeign() || v.impl.reference {
		return nil
	}
	err := engine.Protect(func() error {
		call, err := v.def.Bind(v.value, v.impl.set)
		if err != nil {
			return nil //nolint:nilerr // refused before there was state to repeat on
		}
		_ = call.Run()
		again, err := v.def.toAnswer(call.result())
		if err != nil {
			return err
		}
		return Same("the second answer", again, v.got)
	})
	if err != nil {
		return v.finding(lawRepeats, err, false)
	}
	return nil
}

func (v *verdict[In, Out]) finding(law LawInfo, detail error, wrong bool) *Finding {
	f := &Finding{Kernel: v.def.Name, Impl: v.impl.Name, Law: law, Detail: detail.Error(), In: v.JSON(), Wrong: wrong}
	if law != lawAnswers && v.want != nil {
		f.Got, _ = v.got.marshal()
	}
	if v.want != nil {
		f.Want, _ = v.want[0].marshal()
	}
	return f
}
