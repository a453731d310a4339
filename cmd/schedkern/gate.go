package main

import (
	"cmp"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

func newGateCommand() *cobra.Command {
	var (
		opts  gate.Options
		flags verdictFlags
		out   string
	)
	cmd := &cobra.Command{
		Use:   "gate --base REV [PACKAGE...]",
		Short: "Judge the benchmarks of a Go repository's work tree against a revision",
		Long: `Judge the benchmarks of any Go repository's work tree against a revision.

Both sides are built in several layouts and run in many short pairs, until each
verdict is clear or its budget is spent. Nothing in the repository is changed.
The packages are ./... unless others are named.

The exit status is 1 if a benchmark is slower, allocates more or is lost, and 2
if a build or a benchmark fails or there is none.`,
		Example: `  schedkern gate --base main
  schedkern gate --base HEAD --bench 'Sort/size=1000$' ./pkg/queue
  schedkern gate --base origin/main --threshold 5% --out gate-results ./...`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := clearGateResult(out); err != nil {
				return err
			}
			if opts.Base == "" {
				return errors.New("name the revision to compare with, as in --base main")
			}
			// A closed pipe, as after `| head`, must not skip the cleaning up.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGPIPE)
			defer stop()
			opts.Packages, opts.Policy, opts.Progress = args, flags.policy, cmd.ErrOrStderr()
			result, err := gate.Run(ctx, opts)
			if result == nil {
				return err
			}
			saved := saveGateResult(out, result)
			return cmp.Or(errors.Join(err, saved), flags.announce(cmd.OutOrStdout(), result.Comparison))
		},
	}
	f := cmd.Flags()
	f.StringVar(&opts.Base, "base", "", "the git revision `REV` to compare with")
	f.StringVar(&opts.Bench, "bench", ".", "only the benchmarks that match this `REGEXP`, as for go test")
	f.StringVar(&out, "out", "", "write base.txt and work.txt (the samples), verdict.json and verdict.md to `DIR`")
	f.DurationVar(&opts.TimeLimit, "time-limit", 0, "end the whole run, building included, within this time (default none)")
	f.StringVar(&opts.Cache, "cache", "", "keep the base's layouts in `DIR` for later runs, up to 2 GB")
	f.DurationVar(&opts.Budget, "budget", gate.DefaultBudget, "the running time for one benchmark, building aside")
	f.DurationVar(&opts.Benchtime, "benchtime", gate.DefaultBenchtime, "the least length of one timed run")
	f.DurationVar(&opts.Timeout, "timeout", gate.DefaultTimeout, "the limit for one process of a test binary")
	f.IntVar(&opts.Layouts, "layouts", gate.DefaultLayouts, "link each side in at most `N` layouts")
	f.Uint32Var(&opts.Seed, "seed", 0, "choose layouts and the order of runs by `N` (default random)")
	f.StringVar(&opts.LDFlags, "ldflags", "", "more `FLAGS` for the linker; other build flags go in GOFLAGS")
	f.BoolVar(&opts.TimeUnchanged, "time-unchanged", false, "run even the packages whose code and files are unchanged")
	flags.addTo(cmd)
	return cmd
}

// clearGateResult removes an earlier run's files, which would pass for those of
// a run that fails or is killed.
func clearGateResult(dir string) error {
	if dir == "" {
		return nil
	}
	for _, name := range []string{"verdict.json", "verdict.md", "base.txt", "work.txt"} {
		path := filepath.Join(dir, name)
		if err := checkOutputs(nil, path); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func saveGateResult(dir string, r *gate.Result) error {
	if dir == "" {
		return nil
	}
	return atomicfile.WriteAll(
		atomicfile.File{Path: filepath.Join(dir, "base.txt"), Content: r.Base.Write},
		atomicfile.File{Path: filepath.Join(dir, "work.txt"), Content: r.Work.Write},
		atomicfile.File{Path: filepath.Join(dir, "verdict.json"), Content: r.Comparison.WriteJSON},
		atomicfile.File{Path: filepath.Join(dir, "verdict.md"), Content: r.Comparison.WriteMarkdown},
	)
}
