package props

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// ErrHang is the [Result.Err] of a run that ended because a call did not return.
var ErrHang = errors.New("a call did not return, so the suite ended early")

// watch runs the phases on another goroutine, which it abandons if it hangs.
func (r *runner) watch(ctx context.Context, phases ...func(context.Context) error) Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		err := errors.New("the adapter or the function ended its goroutine, as t.Fatal and t.Skip do; return an error or panic instead")
		defer func() { done <- err }()
		err = runPhases(ctx, phases)
	}()

	// Counting silent ticks, and not time, forgives a process that was suspended.
	const ticks = 20
	ticker := time.NewTicker(max(r.timeout/ticks, time.Millisecond))
	defer ticker.Stop()
	for last, silent := uint64(0), 0; silent < ticks; {
		select {
		case err := <-done:
			result, _ := r.soFar(err)
			return result
		case <-ticker.C:
			silent++
			if pulse := r.pulse.Load(); pulse != last {
				last, silent = pulse, 0
			}
		}
	}
	return r.hung()
}

func runPhases(ctx context.Context, phases []func(context.Context) error) error {
	for _, phase := range phases {
		if err := phase(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// soFar copies the result, which an abandoned goroutine may yet write to.
func (r *runner) soFar(err error) (result Result, inFlight *origin) {
	r.update(func() {
		result, inFlight = r.result, r.inFlight
		result.Verdicts, result.Warnings, result.Err = slices.Clone(result.Verdicts), slices.Clone(result.Warnings), err
	})
	return result, inFlight
}

func (r *runner) hung() Result {
	result, inFlight := r.soFar(ErrHang)
	if inFlight == nil {
		result.Err = fmt.Errorf("the generator or adapter did not return within %v", r.timeout)
		return result
	}
	if result.verdict(CallEnds) == nil {
		result.Verdicts = append(result.Verdicts, Verdict{Law: CallEnds})
	}
	// A hang cannot be waived, for it leaves the other laws unchecked.
	v := result.verdict(CallEnds)
	v.Waiver, v.Failure = "", r.failure(*inFlight, fmt.Sprintf("it did not return within %v; the input is not shrunk", r.timeout))
	return result
}
