package family

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/props/draw"
)

// An Input is the input of one case, bound to its kernel.
type Input interface {
	// JSON returns the "in" of the case.
	JSON() []byte

	// Defined reports whether the input is in range and within the limits.
	Defined() bool

	// Eval returns the "out" that impl gives. If that is a refusal, so is err,
	// with its detail; any other error leaves out nil.
	Eval(impl Impl) (out []byte, err error)

	// Judge returns the first [*Finding] against the implementations,
	// [ErrDeclined], the error that kept a foreign one from answering, or nil.
	Judge(Judging) error

	// Op prepares one of this project's implementations for timing.
	Op(impl Impl) (Op, error)

	// Damaged returns a copy with one part changed blindly.
	Damaged(*draw.Source) Input

	// DamagedOut does the same to an "out".
	DamagedOut(s *draw.Source, out []byte) []byte
}

var errNoInput = errors.New(`the key "in" is missing`)

type input[In, Out any] struct {
	def   *Def[In, Out]
	value In
	json  []byte
	want  *Answer[Out] // the reference's, once known

	unread bool // json was too large to decode, so value means nothing
}

// Input binds a value to the kernel.
func (d *Def[In, Out]) Input(in In) Input { return &input[In, Out]{def: d, value: in} }

func (in *input[In, Out]) JSON() []byte {
	if in.json == nil {
		in.json = encode(in.value)
	}
	return in.json
}

func (in *input[In, Out]) Defined() bool {
	want, err := in.expected()
	return err != nil || !outside(want.Refusal)
}

func (in *input[In, Out]) expected() (Answer[Out], error) {
	if in.want == nil {
		in.JSON() // as it was before any version saw it
		want, err := in.answer(Reference)
		if err != nil {
			return want, err
		}
		in.want = &want
	}
	return *in.want, nil
}

func (in *input[In, Out]) Eval(impl Impl) ([]byte, error) {
	got, err := in.answer(impl)
	if err != nil {
		return nil, err
	}
	out, err := got.marshal()
	if err != nil {
		return nil, err
	}
	return out, got.cause
}

// A faultError is a panic, a malformed answer or an error without a name: the
// implementation's fault, as opposed to a failure to reach it.
type faultError struct {
	cause error
	out   []byte
}

func (e *faultError) Error() string { return e.cause.Error() }

func (in *input[In, Out]) answer(impl Impl) (Answer[Out], error) {
	if impl.IsForeign() {
		return in.askForeign(impl)
	}
	var out Out
	err := engine.Protect(func() (err error) {
		if impl.reference {
			out, err = in.def.Reference(in.value)
			return err
		}
		call, err := in.def.Bind(in.value, impl.set)
		if err == nil {
			out, err = call.result()
		}
		return err
	})
	return in.def.toAnswer(out, err)
}

func (c Call[Out]) result() (out Out, err error) {
	if err = c.Run(); err == nil {
		out = c.Out()
	}
	return out, err
}

func (d *Def[In, Out]) toAnswer(out Out, err error) (Answer[Out], error) {
	if err == nil {
		return Answer[Out]{Out: out}, nil
	}
	if refusal := kernels.Refusal(""); errors.As(err, &refusal) && d.names(refusal) {
		return Answer[Out]{Refusal: refusal, cause: err}, nil
	}
	return Answer[Out]{}, &faultError{cause: err}
}

func (d *Def[In, Out]) names(r kernels.Refusal) bool {
	return outside(r) || slices.Contains(d.Refusals, r)
}

func (in *input[In, Out]) askForeign(impl Impl) (Answer[Out], error) {
	out, err := impl.ask(in.def.Name, in.JSON())
	if err != nil {
		return Answer[Out]{}, err
	}
	got, err := parseAnswer[Out](out)
	switch {
	case err != nil:
		return got, &faultError{cause: err, out: out}
	case got.Refusal == "unsupported":
		return got, ErrDeclined
	case got.Refusal != "" && !in.def.names(got.Refusal):
		return got, &faultError{cause: fmt.Errorf("%s is no refusal of this kernel", strconv.Quote(string(got.Refusal))), out: out}
	}
	return got, nil
}

// encode is for values that are known to have a JSON form.
func encode[T any](v T) []byte {
	data, err := strictjson.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

var differ = strictjson.Difference
