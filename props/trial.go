package props

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A trial is one case being run.
type trial struct {
	*engine.Trial
	*settings
	margin  float64 // answers this near are equal, even around zero, where a relative tolerance is no help
	repeats int     // how often a call is repeated to see whether its answer varies

	prefix string // of the labels of a second, concurrent case

	picked   []pickedValue
	inputs   []shownInput
	subjects []any // what [WaiveIf] may look at: all that is picked or shown

	steps       int  // of the latest call that counts them
	isSequence  bool // the case varies in the order of its calls too
	presumedTie bool
	keptInput   bool // so it need not be drawn again to be looked at
	called      bool
	panicked    error
	overran     error
}

type snapshot = inspect.Value

func take[T any](t *trial, v T) *snapshot {
	value, err := inspect.TryTake(v, t.ignored...)
	if err != nil {
		engine.Abort(err)
	}
	return value
}

type generator[T any] = func(*draw.Source) T

// guard is the verdict on a law for which isGuard holds.
func (t *trial) guard(law Law) error {
	switch {
	case !t.called:
		return ErrNotExercised
	case law == CallNoPanic:
		return t.panicked
	}
	return t.overran
}

// A crash is a call that panicked or ran out of steps.
type crash struct{ error }

func crashed(err error) bool {
	_, ok := err.(crash) //nolint:errorlint // a user's error may wrap anything
	return ok
}

// refused reports whether the function turned its input down, which is its right.
func refused(err error) bool { return err != nil && !crashed(err) }

// call runs code under test. It returns that code's error, or a crash.
func (t *trial) call(f func() error) (refusal error) {
	t.Beat()
	t.called = true
	overran := t.overran
	panicked := engine.Protect(func() error {
		refusal = f()
		return nil
	})
	switch {
	case t.overran != overran: //nolint:errorlint // identity is meant
		return crash{t.overran}
	case panicked != nil:
		t.panicked = panicked
		return crash{panicked}
	}
	return refusal
}

// do is call for code that returns no error.
func (t *trial) do(f func()) error {
	return t.call(func() error {
		f()
		return nil
	})
}

// stepper returns the function by which one call reports its steps. Past the
// budget it panics, which is the only way out of someone else's loop.
func (t *trial) stepper(budget int) func() {
	t.steps = 0
	return func() {
		t.Beat()
		if t.steps++; t.steps > budget {
			t.overran = fmt.Errorf("it was still running after %d steps", budget)
			panic(t.overran)
		}
	}
}

// likeness is for answers, which may differ by rounding.
func (t *trial) likeness() inspect.Likeness {
	return inspect.Likeness{Tolerance: t.tolerance, Margin: t.margin, Ignore: t.ignored}
}

// stateLikeness is for states, in which an amount of zero may be kept or dropped.
func (t *trial) stateLikeness() inspect.Likeness {
	return inspect.Likeness{Tolerance: t.tolerance, ZeroIsAbsent: true, Ignore: t.ignored}
}

// sameness is for inputs, which may not differ at all.
func (t *trial) sameness() inspect.Likeness { return inspect.Likeness{Ignore: t.ignored} }

// below reports whether a is less than b by more than the tolerance and the margin.
func (t *trial) below(a, b float64) bool { return a < b-t.margin && !inspect.Close(a, b, t.tolerance) }

func brief[T any](v T) string { return inspect.Take(v).Brief() }

func differ[T any](t *trial, a, b T) bool {
	return t.sameness().Diff(take(t, a), take(t, b)) != nil
}

// changed describes how a value called name differs from what it was.
func changed(name string, d *inspect.Difference) error {
	if d == nil {
		return nil
	}
	return fmt.Errorf("%s%s was %s, and is now %s", name, d.Path, d.A, d.B)
}
