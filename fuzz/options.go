package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/fuzz/internal/program"
	"github.com/schedkern/schedkern/internal/family"
)

// DefaultTimeout is how long a program may take over one reply, unless
// [Options.Timeout] says otherwise.
const DefaultTimeout = 10 * time.Second

// maxWorkers is well above the cores of any machine. Each worker may start a program.
const maxWorkers = 4096

// Options say what to test. They are common to [Check] and [Campaign].
type Options struct {
	// Kernels is a glob such as "drf.*", or several with commas between them.
	// Empty means all.
	Kernels string

	// Exec is a shell command that answers case lines. It is started once for
	// each worker. Empty means this project's own versions.
	Exec    string
	Timeout time.Duration // for one reply; 0 means [DefaultTimeout]

	Seed    uint64
	Count   int // generated cases for each kernel
	Workers int // at most 4,096; 0 means one for each core

	// AllowDeclines lets a run pass in which most cases of a kernel were declined.
	// A kernel whose every case is declined counts as not supported, and needs no leave.
	AllowDeclines bool

	// Progress, unless nil, is told how much of the work is done. Several
	// goroutines may call it at once.
	Progress func(done, total int)
}

func (o Options) validate() error {
	if o.Count < 0 || o.Workers < 0 || o.Timeout < 0 {
		return errors.New("the count, the number of workers and the timeout cannot be negative")
	}
	if o.Workers > maxWorkers {
		return fmt.Errorf("there are %d workers, and the limit is %d", o.Workers, maxWorkers)
	}
	return nil
}

func (o Options) progress(done, total int) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}

// A worker owns one copy of the program under test, started when first needed.
type worker struct {
	Options
	ctx     context.Context
	program *program.Program
}

// impls returns what to judge on a kernel.
func (w *worker) impls(k family.Kernel) []family.Impl {
	if w.Exec == "" {
		return family.FastImpls(k.Info().Vector)
	}
	return []family.Impl{family.Foreign("exec", w.ask)}
}

func (w *worker) search(k family.Kernel) family.Search {
	return family.Search{Kernel: k, Judging: family.Judging{Impls: w.impls(k)}, ReplyTimeout: w.Timeout}
}

func (w *worker) ask(kernel string, in []byte) (out []byte, err error) {
	if w.program == nil {
		if w.program, err = program.Start(w.ctx, w.Exec, cmp.Or(w.Timeout, DefaultTimeout)); err != nil {
			return nil, err
		}
	}
	return w.program.Ask(kernel, in)
}

// spread runs the tasks on the workers, and ends at the first error.
func (o Options) spread(ctx context.Context, tasks iter.Seq[func(*worker) error]) error {
	group, groupCtx := errgroup.WithContext(ctx)
	queue := make(chan func(*worker) error)
	for range cmp.Or(o.Workers, runtime.GOMAXPROCS(0)) {
		group.Go(func() error { return (&worker{Options: o, ctx: groupCtx}).work(queue) })
	}
	for task := range tasks {
		select {
		case queue <- task:
			continue
		case <-groupCtx.Done():
		}
		break
	}
	close(queue)
	err := group.Wait()
	return cmp.Or(ctx.Err(), err)
}

func (w *worker) work(queue <-chan func(*worker) error) error {
	defer func() {
		if w.program != nil {
			w.program.Close()
		}
	}()
	for task := range queue {
		if err := task(w); err != nil {
			return err
		}
	}
	return nil
}
