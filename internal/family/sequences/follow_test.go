package sequences

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/isa"
)

// fields has a generator for each field of a call. gopter needs them exported.
type fields = map[string]gopter.Gen

// follow runs sequences of calls, of a struct type C, and shrinks one that fails.
// Open builds a kernel and its model from a seed. It returns a function that makes
// a call on both and says how they disagree, if they do.
func follow[C any](t *testing.T, name string, f fields, open func(seed int) func(C) error) {
	t.Helper()
	// Only the sequence shrinks. gopter would shrink a field out of its generator's
	// range, and report the panic on that index in place of the failure.
	calls := gen.StrictStruct(reflect.TypeFor[C](), f).Map(func(c C) command[C] { return command[C]{c} })
	properties := gopter.NewProperties(gopter.DefaultTestParametersWithSeed(1))
	properties.Property(name, commands.Prop(&commands.ProtoCommands{
		InitialStateGen:        gen.IntRange(0, 1000),
		NewSystemUnderTestFunc: func(seed commands.State) commands.SystemUnderTest { return open(seed.(int)) },
		GenCommandFunc:         func(commands.State) gopter.Gen { return calls },
	}))
	properties.TestingRun(t)
}

// A command is a call as gopter sees it. Any call is allowed in any state, since
// a refusal is an answer too, so gopter's own state is only the seed.
type command[C any] struct{ call C }

func (c command[C]) Run(do commands.SystemUnderTest) commands.Result {
	return do.(func(C) error)(c.call)
}
func (c command[C]) NextState(seed commands.State) commands.State { return seed }
func (c command[C]) PreCondition(commands.State) bool             { return true }
func (c command[C]) String() string                               { return fmt.Sprintf("%+v", c.call) }

func (c command[C]) PostCondition(_ commands.State, result commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(result == nil, fmt.Sprint(result))
}

// methods generates the names of methods. The one that clears the state comes a
// fifth as often as each other, so that state builds up.
func methods(reset string, others ...string) gopter.Gen {
	names := append(slices.Repeat(others, 5), reset)
	return gen.IntRange(0, len(names)-1).Map(func(i int) string { return names[i] })
}

// setFor spreads the seeds over the instruction sets that this processor runs.
func setFor(seed int) isa.Set {
	sets := isa.Available()
	return sets[seed%len(sets)]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// same returns how two answers differ. An empty list equals nil.
func same[T any](got, want T) error {
	if reflect.DeepEqual(got, want) {
		return nil
	}
	if diff := cmp.Diff(got, want, cmpopts.EquateEmpty()); diff != "" {
		return errors.New("-got +want: " + diff)
	}
	return nil
}

// refusedUnless checks that a call was refused exactly if it was not valid.
func refusedUnless(valid bool, err error) error {
	if valid != (err == nil) {
		return fmt.Errorf("valid is %t, but the error is %w", valid, err)
	}
	return nil
}
