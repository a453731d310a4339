// Package replay repeats the experiments of "Beware of Fragmentation" (Weng et
// al., USENIX ATC 2023), with the paper's placement policies or your own.
//
// In one experiment, pods drawn from a trace arrive at an empty cluster until
// they have asked for a given share of its GPUs. Each is placed or refused at
// once, and none leaves. On the paper's trace, the five deterministic policies
// give the published tables bit for bit. docs/replay.md is the manual.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
)

// PaperLoad is the load of the paper's experiments, in percent of all GPUs.
const PaperLoad = 130

// Limits on a study. Past one, [Run] returns [kernels.ErrTooLarge].
const (
	MaxLoad        = 1000
	MaxExperiments = 1 << 16

	// MaxPoints bounds the experiments times the points on a curve, of which there
	// is one for each percent of load. Each takes 24 bytes.
	MaxPoints = MaxExperiments * (PaperLoad + 1)
)

// A Study is an experiment for each workload, policy and seed.
type Study struct {
	Nodes     []trace.Node
	Workloads []Workload
	Policies  []Policy
	Seeds     []int64
	Load      int // percent; 0 means [PaperLoad]

	// Audit recounts every experiment's placements from the raw requests, and
	// fails the run if a node or a GPU is over-committed.
	Audit bool

	Workers int // 0 means one for each core; results do not depend on it

	// Progress, unless nil, is called after each experiment, perhaps by
	// several goroutines at once.
	Progress func(done, total int)
}

// A Workload is a list of pods. Arrivals depend on its order, as ranks do on
// that of the nodes; the paper has both in the order of their names.
//
// A pod may spell a model otherwise than the nodes do: "T4" accepts "t4" and the
// driver's "Tesla T4". The result has a warning for each such name.
type Workload struct {
	Name string
	Pods []trace.Pod
}

// A Result holds the experiments of a study, in the order of the tables' rows.
type Result struct {
	Nodes, GPUs int
	Load        int
	Experiments []Experiment
	Warnings    []string // about input that may not mean what its author meant

	// Note, if the caller sets it, says on the page where the input came from.
	Note string
}

// An Experiment is the outcome of one policy on one sequence of arrivals.
type Experiment struct {
	Workload, Policy string
	Seed             int64

	// The curves have a value for each whole percent of arrived load, from 0 to
	// the study's, and NaN where no pod arrived near it.
	Allocation    []float64 // percent of all GPU that is allocated
	Fragmentation []float64 // percent of all GPU that is fragmented
	Ratio         []float64 // percent of idle GPU that is fragmented

	// After the last arrival:
	Arrived, Refused int
	RefusedFitting   int          // of those refused, the pods that some node had room for
	Allocated        int64        // thousandths of a GPU
	Idle             frag.Amounts // the rest, by what keeps a typical pod from using it
}

// Run runs the study. With an error, the end of ctx included, the results hold
// the experiments that were finished.
func Run(ctx context.Context, s Study) (*Result, error) {
	s.Load = cmp.Or(s.Load, PaperLoad)
	results := &Result{Nodes: len(s.Nodes), Load: s.Load}
	if err := s.validate(); err != nil {
		return results, err
	}
	cluster, err := newCluster(s.Nodes)
	if err != nil {
		return results, err
	}
	results.GPUs = cluster.gpus
	var plans []plan
	models := newModelIndex(cluster)
	for _, w := range s.Workloads {
		compiled, err := newWorkload(w, cluster, models)
		if err != nil {
			return results, fmt.Errorf("workload %q: %w", w.Name, err)
		}
		results.Warnings = append(results.Warnings, compiled.misfits(cluster)...)
		for _, policy := range s.Policies {
			for _, seed := range s.Seeds {
				plans = append(plans, plan{cluster, compiled, policy, seed, s.Load, s.Audit})
			}
		}
	}
	results.Warnings = append(models.warnings, results.Warnings...)
	results.Experiments, err = s.runAll(ctx, plans)
	slices.SortFunc(results.Experiments, func(a, b Experiment) int {
		// The published tables order even the seeds as text.
		return cmp.Or(cmp.Compare(a.Workload, b.Workload), cmp.Compare(a.Policy, b.Policy),
			cmp.Compare(strconv.FormatInt(a.Seed, 10), strconv.FormatInt(b.Seed, 10)))
	})
	return results, err
}

func (s Study) runAll(ctx context.Context, plans []plan) ([]Experiment, error) {
	experiments := make([]Experiment, len(plans))
	var next, done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), len(plans)) {
		group.Go(func() (err error) {
			var sim simulator
			for i := next.Add(1) - 1; i < int64(len(plans)); i = next.Add(1) - 1 {
				if experiments[i], err = sim.run(ctx, plans[i]); err != nil {
					return err
				}
				if s.Progress != nil {
					s.Progress(int(done.Add(1)), len(plans))
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(experiments, func(e Experiment) bool { return e.Allocation == nil }), err
}

func (s Study) validate() error {
	experiments := len(s.Workloads) * len(s.Policies) * len(s.Seeds)
	switch {
	case experiments == 0:
		return errors.New("a study needs a workload, a policy and a seed")
	case s.Load < 0 || s.Workers < 0 || slices.Contains(s.Policies, nil):
		return errors.New("the load and the number of workers cannot be negative, nor a policy nil")
	case s.Load > MaxLoad:
		return fmt.Errorf("%w: a load of more than MaxLoad (%d%%)", kernels.ErrTooLarge, MaxLoad)
	case experiments > MaxExperiments:
		return fmt.Errorf("%w: more than MaxExperiments (%d) experiments", kernels.ErrTooLarge, MaxExperiments)
	case experiments*(s.Load+1) > MaxPoints:
		return fmt.Errorf("%w: the curves would have more than MaxPoints (%d) points; at a load of %d%%, run at most %d experiments at a time",
			kernels.ErrTooLarge, MaxPoints, s.Load, MaxPoints/(s.Load+1))
	}
	return cmp.Or(
		distinct("workload", s.Workloads, func(w Workload) string { return w.Name }),
		distinct("policy", s.Policies, Policy.Name),
		distinct("seed", s.Seeds, func(seed int64) string { return strconv.FormatInt(seed, 10) }),
	)
}

func distinct[T any](kind string, items []T, name func(T) string) error {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if seen[name(item)] {
			return fmt.Errorf("the %s %q is given twice, and its rows could not be told apart", kind, name(item))
		}
		seen[name(item)] = true
	}
	return nil
}
