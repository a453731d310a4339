// Package gate tells whether the work tree of a Go repository is slower than a
// revision of it, without crying wolf on a shared machine.
//
// [Run] builds the benchmarks of both sides in several random layouts, and runs
// them in many short pairs until each verdict is clear or its budget is spent.
// It needs the go and git commands, and writes nothing to the repository.
// Calls may run at once, but they disturb each other's measurements.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/checkout"
	"github.com/schedkern/schedkern/bench/gate/internal/tool"
	"github.com/schedkern/schedkern/results"
)

// A Result holds the verdicts and the samples behind them.
type Result struct {
	Comparison *results.Comparison
	// Base and Work hold one run for each pair, in the same order.
	Base, Work *results.File
}

// ErrNoBenchmarks reports that neither side has a benchmark that matches.
var ErrNoBenchmarks = errors.New("no benchmarks")

// The indices of the sides.
const (
	base = iota
	work
)

// A run is the state of one call of [Run].
type run struct {
	Options
	temp   string // holds everything that the run and its children write
	guard  *tool.Guard
	repo   checkout.Repo
	trees  [2]tree
	cache  cache
	result Result

	waiting int64 // bytes of the binaries that wait for their turn
	decided int   // benchmarks
}

// Run compares the work tree, as it is on disk, with the base revision. A
// regression is not an error: see [results.Comparison.Outcome].
//
// If ctx ends or a benchmark fails after some verdicts are in, Run returns
// those, marked incomplete, together with the error. It leaves no process or
// temporary file in any case, but for what [Options.Cache] asks it to keep.
func Run(ctx context.Context, opts Options) (_ *Result, err error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	r := &run{Options: opts}
	ctx, cancel := r.limit(ctx)
	defer cancel()
	if r.temp, err = os.MkdirTemp("", "schedkern-"); err != nil {
		return nil, err
	}
	r.guard = tool.NewGuard(r.temp)
	defer r.guard.Close()
	defer func() { err = errors.Join(err, remove(r.temp), r.cache.close()) }()
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	if err := r.compare(ctx); err != nil {
		if len(r.result.Comparison.Rows) == 0 {
			return nil, err
		}
		r.result.Comparison.Incomplete = true
		return &r.result, err
	}
	return &r.result, nil
}

// prepare finds the work tree, and exports the base.
func (r *run) prepare(ctx context.Context) (err error) {
	if r.Dir, err = realPath(r.Dir); err != nil {
		return err
	}
	repo, err := checkout.Open(ctx, r.Dir)
	if err != nil {
		return err
	}
	commit, err := repo.Resolve(ctx, r.Base)
	if err != nil {
		return err
	}
	temp, err := realPath(r.temp)
	if err != nil {
		return err
	}
	r.temp, r.repo = temp, repo
	if err := r.openCache(repo.Root); err != nil {
		return fmt.Errorf("the cache %s: %w", r.Cache, err)
	}
	r.Seed = cmp.Or(r.Seed, r.cache.seed(commit))
	place := tool.Place{Env: tool.TempEnv(temp), Guard: r.guard}
	baseRoot := filepath.Join(cmp.Or(r.cache.base, filepath.Join(temp, "base")), filepath.Base(repo.Root))
	r.trees[base] = tree{fmt.Sprintf("%s (%.10s)", r.Base, commit), baseRoot, place}
	r.trees[work] = tree{"the work tree", repo.Root, place}
	r.result.Base, r.result.Work = &results.File{Name: r.trees[base].name}, &results.File{Name: r.trees[work].name}
	if r.result.Comparison, err = results.NewComparison(r.result.Base.Name, r.result.Work.Name, r.Policy); err != nil {
		return err
	}
	fmt.Fprintf(r.Progress, "comparing the work tree with %s, seed %d\n", r.trees[base].name, r.Seed)
	if err := repo.Export(ctx, commit, r.trees[base].root); err != nil {
		return err
	}
	return r.redirectWorkspace()
}

// compare first finds all benchmarks, because their number sets each one's
// share of the chance of error, and then measures them.
func (r *run) compare(ctx context.Context) error {
	suites, err := r.changedSuites(ctx)
	if err != nil {
		return err
	}
	shared, unshared := 0, 0
	for _, s := range suites {
		fmt.Fprintf(r.Progress, "building %s\n", s.importPath)
		if err := s.discover(ctx, r.Bench); err != nil {
			return err
		}
		r.shelve(s)
		shared, unshared = shared+len(s.shared()), unshared+len(s.unshared())
	}
	if shared+unshared+len(r.result.Comparison.Rows) == 0 {
		return fmt.Errorf("%w match %q in %s", ErrNoBenchmarks, r.Bench, strings.Join(r.Packages, " "))
	}
	if err := r.announceCost(ctx, suites); err != nil {
		return err
	}
	for i, s := range suites {
		if err := r.measure(ctx, s, shared, r.deadline(ctx, suites[i:])); err != nil {
			return err
		}
	}
	r.result.Comparison.Finish()
	return nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// remove deletes a tree in which processes that were just killed may still be
// finishing a write.
func remove(dir string) (err error) {
	for range 20 {
		if err = os.RemoveAll(dir); err == nil {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}
