package family

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Workload is a named operation to time. Its set-up runs only when asked for.
type Workload struct {
	Name     string // family-words
	Summary  string // what one operation is, in lower case
	Elements int    // the jobs, nodes or the like that one operation covers
	Vector   bool   // whether the instruction set matters
	Reloads  bool   // whether Setup takes [Reload] and [Read]

	// HardVariantOf names the workload, if any, whose operation this one repeats
	// on harder, rotating inputs. Their speeds for each element are compared.
	HardVariantOf string

	// Node describes the user's node that shapes the input, if one does.
	Node string

	// Cost is set for a batch kernel, to place it against the hardware's ceilings.
	Cost Cost

	Setup Setup
}

// Impls lists what is timed: the reference and the fast version, in that order, and then the rest.
func (w Workload) Impls() []Impl {
	impls := append([]Impl{Reference}, FastImpls(w.Vector)...)
	if w.Reloads {
		impls = append(impls, Reload, Read)
	}
	return impls
}

// A Setup prepares a workload for one of this project's implementations. Each is
// declared as an operation on some inputs, with [Operation.On]:
//
//	sortOp.On(family.Generated(8, skewedJobs))
//
// A [Def] serves as the operation of calling its kernel once:
//
//	share.On(share.Recorded("drf-share-4"))
type Setup func(Impl) (Op, error)

// An Operation is something to time on an input, in both versions.
type Operation[In any] struct {
	Reference func(In) (Op, error)
	Fast      func(In, isa.Set) (Op, error)

	// Reload's Run loads all of the reference's own input through the public API,
	// and then does the operation. Only configuration is built before.
	Reload func(In) (Op, error)

	// Read sums each number that Reload loads, in a plain typed loop that looks
	// map entries up by name. What it is given is worked out before the timing.
	Read func(In) func() float64
}

func (o Operation[In]) prepare(in In, impl Impl) (Op, error) {
	switch impl.Name {
	case Reference.Name:
		return o.Reference(in)
	case Reload.Name:
		op, err := o.Reload(in)
		// The run that is checked loads into used memory, as the timed ones do.
		return Op{Run: op.Run, Check: func() error { return cmp.Or(op.Check(), op.Check()) }}, err
	case Read.Name:
		return readOp(o.Read(in)), nil
	}
	return o.Fast(in, impl.set)
}

func readOp(read func() float64) Op {
	var sum float64
	return Checked(func() error { sum = read(); return nil }, func() error {
		if sum == 0 {
			return errors.New("it read nothing")
		}
		return nil
	})
}

// Inputs makes the inputs of a workload. Several are taken in turn, which keeps
// the branch predictor from learning one.
type Inputs[In any] func() ([]In, error)

// On returns the set-up of the operation on each of the inputs in turn.
func (o Operation[In]) On(inputs Inputs[In]) Setup {
	return func(impl Impl) (Op, error) {
		all, err := inputs()
		ops := make([]Op, len(all))
		for i := 0; i < len(all) && err == nil; i++ {
			ops[i], err = o.prepare(all[i], impl)
		}
		return Rotate(ops), err
	}
}

// Generated returns count inputs, numbered from 0.
func Generated[In any](count int, generate func(i int) In) Inputs[In] {
	return func() ([]In, error) { return lists.Make(count, generate), nil }
}

// Given returns the one input.
func Given[In any](in In) Inputs[In] { return Generated(1, func(int) In { return in }) }

// An Op is an operation that is ready to be timed.
type Op struct {
	// Run is the timed call. It fails only if the kernel refuses.
	Run func() error

	// Check calls Run, as often as it needs to, and says what is wrong with
	// the results. It is called once, before Run is timed, and leaves scratch
	// memory grown so that a fast Run no longer allocates.
	Check func() error

	// Inputs is how many Run takes in turn, if [Rotate] made it.
	Inputs int
}

// Checked returns the Op whose check is one run and a look at what that left.
func Checked(run, check func() error) Op {
	return Op{Run: run, Check: func() error {
		if err := run(); err != nil {
			return err
		}
		return check()
	}}
}

// Cost is what one operation of a batch kernel cannot avoid.
type Cost struct {
	Bytes      int // read and written, tables included
	Divisions  int // of float64
	Operations int // other arithmetic, counted one for each lane
}

// A Curve times a kernel on generated clusters of growing size.
type Curve struct {
	Name   string // family-words
	Unit   string // what n counts, in the plural
	Growth string // what the algorithm promises for one operation: "1", "log n", "n" or "n log n"

	// At prepares the operation on n elements, for n from 10 to 100,000. Its
	// reference is timed only while it is quick, but Check must always be.
	At func(n int) Setup
}

// Load returns the input and the recorded result of one of a family's workload cases.
func (d *Def[In, Out]) Load(id string) (in In, out Out, err error) {
	c, err := corpora.Workload(d.Info().Family(), id)
	if err == nil {
		in, err = strictjson.Unmarshal[In]("in", c.In)
	}
	if err == nil {
		out, err = strictjson.Unmarshal[Out]("out", c.Out)
	}
	return in, out, err
}

// A Case is an input of a kernel, and the way to its right answer.
type Case[In, Out any] struct {
	In In

	def      *Def[In, Out]
	recorded *Answer[Out]
}

// Want returns the recorded answer or, where there is none, the reference's.
func (c Case[In, Out]) Want() (Out, error) {
	if c.recorded != nil {
		return c.recorded.Out, nil
	}
	return c.def.Reference(c.In)
}

// Recorded returns the workload case with the given id.
func (d *Def[In, Out]) Recorded(id string) Inputs[Case[In, Out]] {
	return func() ([]Case[In, Out], error) {
		in, out, err := d.Load(id)
		return []Case[In, Out]{{in, d, &Answer[Out]{Out: out}}}, err
	}
}

// Generated is the function [Generated] for inputs of the kernel.
func (d *Def[In, Out]) Generated(count int, generate func(i int) In) Inputs[Case[In, Out]] {
	return Generated(count, func(i int) Case[In, Out] { return Case[In, Out]{In: generate(i), def: d} })
}

// On is [Operation.On] for one call of the kernel.
func (d *Def[In, Out]) On(cases Inputs[Case[In, Out]]) Setup {
	return Operation[Case[In, Out]]{Reference: d.ReferenceOp, Fast: d.FastOp}.On(cases)
}

// Reloading returns the operation of one call of the kernel, with the given
// [Operation.Reload] and [Operation.Read].
func (d *Def[In, Out]) Reloading(reload func(In) (Call[Out], error), read func(In) func() float64) Operation[Case[In, Out]] {
	return Operation[Case[In, Out]]{
		Reference: d.ReferenceOp, Fast: d.FastOp,
		Reload: func(c Case[In, Out]) (Op, error) {
			call, err := reload(c.In)
			return (&input[In, Out]{def: d, value: c.In, want: c.recorded}).checked(call), err
		},
		Read: func(c Case[In, Out]) func() float64 { return read(c.In) },
	}
}

// ReferenceOp prepares one call of the reference.
func (d *Def[In, Out]) ReferenceOp(c Case[In, Out]) (Op, error) {
	return (&input[In, Out]{def: d, value: c.In, want: c.recorded}).Op(Reference)
}

// FastOp prepares one call of the fast version.
func (d *Def[In, Out]) FastOp(c Case[In, Out], set isa.Set) (Op, error) {
	return (&input[In, Out]{def: d, value: c.In, want: c.recorded}).Op(Path(set))
}

// Rotate returns the operation that runs each of ops in turn.
func Rotate(ops []Op) Op {
	if len(ops) == 1 {
		return ops[0]
	}
	// Run keeps only the calls alive, and not the inputs that Check needs.
	runs := lists.Map(ops, func(op Op) func() error { return op.Run })
	next := 0
	run := func() error {
		current := runs[next]
		if next++; next == len(runs) {
			next = 0
		}
		return current()
	}
	check := func() error {
		for i, op := range ops {
			if err := op.Check(); err != nil {
				return fmt.Errorf("input %d: %w", i, err)
			}
		}
		return nil
	}
	return Op{Run: run, Check: check, Inputs: len(ops)}
}

func (in *input[In, Out]) Op(impl Impl) (Op, error) {
	if !impl.reference {
		call, err := in.def.Bind(in.value, impl.set)
		return in.checked(call), err
	}
	var out Out
	run := func() (err error) {
		out, err = in.def.Reference(in.value)
		return err
	}
	if in.want == nil {
		return Op{Run: run, Check: run}, nil
	}
	return in.checked(Call[Out]{run, func() Out { return out }}), nil
}

// checked returns the Op whose call must give the expected answer.
func (in *input[In, Out]) checked(call Call[Out]) Op {
	return Op{Run: call.Run, Check: func() error {
		got, err := call.result()
		if err != nil {
			return err
		}
		want, err := in.expected()
		if err != nil {
			return err
		}
		return in.def.mismatch(in.value, Answer[Out]{Out: got}, want)
	}}
}
