package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/trial"
	"github.com/schedkern/schedkern/results"
)

// The values that zero fields of [Options] stand for.
const (
	DefaultBudget    = trial.DefaultBudget
	DefaultBenchtime = trial.DefaultBenchtime
	DefaultLayouts   = trial.DefaultLayouts
	DefaultTimeout   = 10 * time.Minute
)

// Options say what to compare, and how. Only Base is required.
type Options struct {
	Base     string   // the git revision to compare with
	Dir      string   // a folder of the work tree; by default the current one
	Packages []string // patterns as for go test, from Dir; by default "./..."
	Bench    string   // a pattern as for go test -bench; by default all
	Policy   results.Policy
	// TimeUnchanged runs even the packages whose code and files are the same on both sides.
	TimeUnchanged bool

	Budget    time.Duration // the running time for one benchmark, building aside
	Benchtime time.Duration // the least length of one timed run
	Timeout   time.Duration // the limit for one process of a test binary
	Layouts   int           // the most layouts to link for a side; at least 5
	Seed      uint32        // chooses layouts and the order of runs; by default random
	LDFlags   string        // more flags for the linker

	// TimeLimit bounds the whole run, building included; by default nothing does.
	// A benchmark that it leaves with no verdict makes the comparison incomplete.
	TimeLimit time.Duration
	// Cache names a folder outside the repository, in which to keep up to 2 GB of the
	// base's layouts for later runs. Seed then comes by default from the base's commit.
	Cache string

	Progress io.Writer // gets a line at each step, if not nil
}

// complete checks the options and fills in the defaults.
func (o *Options) complete() error {
	o.Bench = cmp.Or(o.Bench, ".")
	o.Budget = cmp.Or(o.Budget, DefaultBudget)
	o.Benchtime = cmp.Or(o.Benchtime, DefaultBenchtime)
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.Layouts = cmp.Or(o.Layouts, DefaultLayouts)
	o.Progress = cmp.Or(o.Progress, io.Discard)
	if len(o.Packages) == 0 {
		o.Packages = []string{"./..."}
	}
	switch {
	case o.Base == "":
		return errors.New("no base revision given")
	case min(o.Budget, o.Benchtime, o.Timeout, o.TimeLimit) < 0:
		return errors.New("the budget, benchtime, timeout and time limit must be positive")
	case o.Layouts < trial.MinLayouts:
		return fmt.Errorf("%d layouts are too few for a verdict: it takes %d", o.Layouts, trial.MinLayouts)
	}
	return nil
}
