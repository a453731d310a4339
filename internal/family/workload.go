package family

import (
	"fmt"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Workload is a named operation to time. Its set-up runs only when asked for.
type Workload struct {
	Name     string // family-words
	Summary  string // what one operation is, in lower case
	Elements int    // the jobs, nodes or the like that one operation covers
	Vector   bool   // whether the instruction set matters

	// TwinOf, for a hard twin, names the kinder workload whose speed for each
	// element it is compared with. A twin rotates through generated inputs.
	TwinOf string

	// Cost is set for a batch kernel, to place it against the hardware's ceilings.
	Cost Cost

	Setup
}

// Setup prepares either version of an operation.
type Setup struct {
	Reference func() (Op, error)
	Fast      func(isa.Set) (Op, error)
}

// Op prepares the operation for one of this project's implementations.
func (s Setup) Op(impl Impl) (Op, error) {
	if impl.reference {
		return s.Reference()
	}
	return s.Fast(impl.set)
}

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

// Recorded is the set-up of a workload that is one call of the kernel on the
// workload case with the given id, checked against the recorded result.
func (d *Def[In, Out]) Recorded(id string) Setup {
	return setupOf(func(impl Impl) (Op, error) {
		in, out, err := d.Load(id)
		if err != nil {
			return Op{}, err
		}
		return (&input[In, Out]{def: d, value: in, want: &Answer[Out]{Out: out}}).Op(impl)
	})
}

// Rotating is the set-up of a workload whose operations are calls of the kernel
// on each of count inputs in turn, checked against the reference. Rotation keeps
// the branch predictor from learning the input.
func (d *Def[In, Out]) Rotating(count int, generate func(i int) In) Setup {
	return setupOf(func(impl Impl) (Op, error) {
		return RotateOver(count, func(i int) (Op, error) { return d.Input(generate(i)).Op(impl) })
	})
}

// RotateOver prepares count operations for [Rotate].
func RotateOver(count int, prepare func(i int) (Op, error)) (Op, error) {
	ops := make([]Op, count)
	for i := range ops {
		var err error
		if ops[i], err = prepare(i); err != nil {
			return Op{}, err
		}
	}
	return Rotate(ops), nil
}

// Rotate returns the operation that runs each of ops in turn.
func Rotate(ops []Op) Op {
	if len(ops) == 1 {
		return ops[0]
	}
	// Run keeps only the calls alive, and not the inputs that Check needs.
	runs := make([]func() error, len(ops))
	for i, op := range ops {
		runs[i] = op.Run
	}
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

func setupOf(op func(Impl) (Op, error)) Setup {
	return Setup{
		Reference: func() (Op, error) { return op(Reference) },
		Fast:      func(set isa.Set) (Op, error) { return op(Path(set)) },
	}
}

func (in *input[In, Out]) Op(impl Impl) (op Op, err error) {
	var call Call[Out]
	if impl.reference {
		var out Out
		call.Run = func() (err error) {
			out, err = in.def.Reference(in.value)
			return err
		}
		call.Out = func() Out { return out }
	} else if call, err = in.def.Bind(in.value, impl.set); err != nil {
		return Op{}, err
	}
	check := func() error {
		got, err := call.result()
		if err != nil || (impl.reference && in.want == nil) {
			return err
		}
		want, err := in.expected()
		if err != nil {
			return err
		}
		return in.def.mismatch(in.value, Answer[Out]{Out: got}, want)
	}
	return Op{Run: call.Run, Check: check}, nil
}
