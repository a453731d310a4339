package engine

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrHang ends a run in which the code under test did not return.
var ErrHang = errors.New("a call did not return, so the suite ended early")

// watch runs work on another goroutine, which it abandons if the beats stop.
func (r *run) watch(ctx context.Context, work func(context.Context) error) Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		err := errors.New("the adapter or the function ended its goroutine, as t.Fatal and t.Skip do; return an error or panic instead")
		defer func() { done <- err }()
		err = work(ctx)
	}()

	// Counting silent ticks, and not time, forgives a process that was suspended.
	const ticks = 20
	ticker := time.NewTicker(max(r.Timeout/ticks, time.Millisecond))
	defer ticker.Stop()
	for last, silent := uint64(0), 0; silent < ticks; {
		select {
		case err := <-done:
			result, _ := r.snapshot(err)
			return result
		case <-ticker.C:
			silent++
			if beats := r.beats.Load(); beats != last {
				last, silent = beats, 0
			}
		}
	}
	result, inFlight := r.snapshot(ErrHang)
	if result.Hung = inFlight; inFlight == nil {
		result.Err = fmt.Errorf("the generator or adapter did not return within %v", r.Timeout)
	}
	return result
}
