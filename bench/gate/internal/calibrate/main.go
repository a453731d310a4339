// Calibrate measures the gate's error rates, beside those of plain benchstat.
//
// It writes two modules that differ by known changes, builds them apart, and
// lets both methods judge each change while it keeps every core busy:
//
//	go run ./bench/gate/internal/calibrate
//
// Each trial has its own copy of a kernel, and so its own place in every layout.
// Trials share builds in batches, as the benchmarks of one package do.
// The exit status is 1 if a rate misses its target.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/bench/gate/internal/trial"
)

type config struct {
	trials    map[change]int
	batch     int
	among     int
	workers   int
	spinners  int
	seed      uint64
	budget    time.Duration
	plainTime time.Duration
}

var errMissed = errors.New("a rate misses its target")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := calibrate(ctx, parseFlags(), os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "calibrate:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func parseFlags() config {
	var c config
	nHarmless := flag.Int("harmless", 300, "trials of a harmless change")
	n10 := flag.Int("slower10", 30, "trials of 10% more work")
	n5 := flag.Int("slower5", 100, "trials of 5% more work")
	n3 := flag.Int("slower3", 50, "trials of 3% more work")
	nAllocation := flag.Int("allocation", 20, "trials of a new allocation")
	flag.IntVar(&c.batch, "batch", 50, "trials that share a build")
	flag.IntVar(&c.among, "among", 1, "judge each trial as one of this many benchmarks in a run of the gate")
	flag.IntVar(&c.workers, "workers", 2, "trials to run at once, each a noisy neighbour to the others")
	flag.IntVar(&c.spinners, "spinners", -1, "more cores to keep busy; -1 for all that the workers leave idle")
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the changes, the layouts and the order of runs")
	flag.DurationVar(&c.budget, "budget", trial.DefaultBudget, "the gate's budget for a trial")
	flag.DurationVar(&c.plainTime, "benchtime", 40*time.Millisecond, "length of each of benchstat's 20 runs")
	flag.Parse()
	c.trials = map[change]int{harmless: *nHarmless, slower10: *n10, slower5: *n5, slower3: *n3, allocation: *nAllocation}
	c.batch, c.among, c.workers = max(1, c.batch), max(1, c.among), max(1, c.workers)
	if c.spinners < 0 {
		c.spinners = runtime.NumCPU() - c.workers
	}
	return c
}

// calibrate prints the rates so far after each batch, and when it is cut short.
func calibrate(ctx context.Context, c config, out, progress io.Writer) error {
	l := &lab{config: c, progress: progress, rates: rates{}}
	batches := slices.Collect(slices.Chunk(l.plans(), c.batch))
	trials, ctx := errgroup.WithContext(ctx) // ctx ends with the last batch
	for range c.spinners {
		go spin(ctx)
	}
	for worker := range c.workers {
		trials.Go(func() error {
			for i := worker; i < len(batches); i += c.workers {
				if err := l.runBatch(ctx, batches[i]); err != nil {
					return err
				}
			}
			if c.workers > 1 {
				go spin(ctx) // the others must not get a quiet machine for their last trials
			}
			return nil
		})
	}
	err := trials.Wait()
	return cmp.Or(l.rates.write(out), err, l.rates.check())
}

// spin keeps a core busy like a noisy neighbour: it computes and sweeps through
// more memory than a core's own caches hold.
func spin(ctx context.Context) {
	memory := make([]uint64, 1<<21)
	for x := uint64(1); ctx.Err() == nil; {
		for i := range memory {
			x = x*6364136223846793005 + memory[i] + 1
			memory[i] = x
		}
	}
}
