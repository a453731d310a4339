package props

import (
	"errors"
	"fmt"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A readyCall is one call of the function under test, with all its set-up done.
type readyCall struct {
	call    func() error // ErrNotExercised if the function found nothing to do
	input   any          // all that the call might change
	mutates bool         // on purpose, so there is no need to look
}

// calling readies calls of f, on what gen draws.
func calling[In, Out any](gen generator[In], f func(In) (Out, error)) generator[readyCall] {
	return func(s *draw.Source) readyCall {
		in := gen(s)
		return readyCall{input: in, call: func() error { return errorOf(f(in)) }}
	}
}

func errorOf[Out any](_ Out, err error) error { return err }

// A workload makes the calls of a [Benchmark].
type workload struct {
	*settings
	ready generator[readyCall]
}

// A rotation is the calls of one size, which are timed in turn.
type rotation struct {
	workload
	size    int
	indexes []int // of the calls' streams
	calls   []func() error
	idle    int // inputs that were left out
	mutates bool
}

func (w workload) draw(s *stream.Stream) (c readyCall, err error) {
	err = protect("the generator or adapter", func() error {
		c = w.ready((*draw.Source)(s))
		return nil
	})
	return c, err
}

func (w workload) isSized(size int) (bool, error) {
	s := stream.Typical(w.seed, 0, size)
	_, err := w.draw(s)
	return s.Bias().SizeAsked(), err
}

// rotation tries each call once, and leaves out those with nothing to do.
func (w workload) rotation(size int) (_ *rotation, err error) {
	r := &rotation{workload: w, size: size}
	if r.mutates, err = w.mutates(size); err != nil {
		return nil, err
	}
	// Enough items in all that a branch predictor cannot learn them.
	const items, fewest, most = 8000, 4, 256
	count := min(max(items/max(size, 1), fewest), most)
	for i := range count {
		c, err := w.draw(stream.Typical(w.seed, i, size))
		if err == nil {
			err = w.try(c)
		}
		if engine.Broken(err) {
			return nil, err
		} else if err == nil {
			r.indexes, r.calls = append(r.indexes, i), append(r.calls, c.call)
		}
	}
	if r.idle = count - len(r.calls); r.idle == count {
		return nil, fmt.Errorf("the function had nothing to do for any of %d inputs, so its time would mean nothing. Give it work with the suite's Adjust or Gen", count)
	}
	return r, nil
}

// mutates looks at small inputs, since a large one is beyond a snapshot. It does
// not heed [Ignore]: a cache in the input would carry an answer to the next call.
func (w workload) mutates(size int) (bool, error) {
	const inputs, inspectable = 16, 100
	for i := range inputs {
		c, err := w.draw(stream.Typical(w.seed, i, min(size, inspectable)))
		if err != nil || c.mutates {
			return true, err
		}
		before, errBefore := inspect.TryTake(c.input)
		if err := w.try(c); engine.Broken(err) {
			return false, err
		}
		after, errAfter := inspect.TryTake(c.input)
		if tooLarge := errBefore != nil || errAfter != nil; tooLarge || (inspect.Likeness{}).Diff(before, after) != nil {
			return true, nil // what cannot be inspected may have changed
		}
	}
	return false, nil
}

// try makes a call under the timeout. After a hang its goroutine is left behind.
func (w workload) try(c readyCall) error {
	done := make(chan error, 1)
	go func() {
		err := errors.New("the function ended its goroutine, as a call of Fatal does")
		defer func() { done <- err }()
		err = protect("the function", func() error {
			err := c.call()
			if engine.Broken(err) {
				return fmt.Errorf("the function refused an ordinary input, and a refusal is not worth timing: %w\nMake the input valid with the suite's Shape, Adjust or Gen", err)
			}
			return err
		})
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(w.timeout):
		return fmt.Errorf("one call took more than %v; give smaller props.Sizes, or a longer props.Timeout", w.timeout)
	}
}

func (r *rotation) rebuild() error {
	for i, index := range r.indexes {
		c, err := r.draw(stream.Typical(r.seed, index, r.size))
		if err != nil {
			return err
		}
		r.calls[i] = c.call
	}
	return nil
}

// protect returns f's error or, if f panics, one that says who did.
func protect(who string, f func() error) (err error) {
	var panicked *engine.PanicError
	switch {
	case !errors.As(engine.Protect(func() error { err = f(); return nil }), &panicked):
		return err
	case panicked.Own != nil:
		return panicked.Own
	}
	return fmt.Errorf("%s failed: %w", who, panicked)
}
