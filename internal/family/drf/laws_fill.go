package drf

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/props/draw"
)

// The laws of progressive filling, in exact arithmetic. Each is checked on a small
// pool that the job order under test fills.
var fillLaws = []family.Law[drfref.JobOrderIn, drfref.OrderOut]{
	fillLaw("drf.fill_pareto", "When progressive filling ends, no job's task fits.", (*filling).paretoEfficient),
	fillLaw("drf.fill_envy_free", "After progressive filling, no job could run more with another's tasks, less one.", (*filling).envyFree),
	fillLaw("drf.fill_sharing_incentive", "Progressive filling gives each of n jobs more than 1/n, less the mean task.", (*filling).rewardsSharing),
	fillLaw("drf.fill_strategy_proof", "Until the first job retires, a false demand gains a job at most one of the tasks that it declares.", (*filling).strategyProof),
}

// fillEvery is how many cases go to one filling, which asks dozens of questions.
const fillEvery = 12

// A filling is a pool, its jobs and what one way of filling gave them.
type filling struct {
	drfref.FillIn
	drfref.FillOut
	source *draw.Source
	tasks  int64 // the most that fit of any one job
	fill   func(drfref.FillIn) (drfref.FillOut, error)
}

type jobOrderTrial = family.Trial[drfref.JobOrderIn, drfref.OrderOut]

func fillLaw(name, says string, holds func(*filling) error) family.Law[drfref.JobOrderIn, drfref.OrderOut] {
	check := func(t *jobOrderTrial) error {
		t.Assume(t.Draw().Index(fillEvery) == 0)
		byOrder := func(in drfref.FillIn) (drfref.FillOut, error) { return drfref.Fill(in, t.Ask) }
		return checkFilling(&filling{source: t.Draw(), tasks: 12, fill: byOrder}, holds)
	}
	return family.Law[drfref.JobOrderIn, drfref.OrderOut]{Name: name, Says: says, Check: check}
}

func checkFilling(f *filling, holds func(*filling) error) (err error) {
	f.Total = resources{}
	for _, name := range f.source.Names(1, 3, cpu, memory, "gpu") {
		f.Total[name] = float64(f.source.Int64(1, draw.OneOf[int64](f.source, 20, 1<<20)))
	}
	f.Demands = draw.List(f.source, 2, 5, func(int) resources { return f.drawDemand() })
	if f.FillOut, err = f.fill(f.FillIn); err != nil {
		return err
	}
	if err := holds(f); err != nil {
		return fmt.Errorf("%v filled with demands %v gives %+v: %w", f.Total, f.Demands, f.FillOut, err)
	}
	return nil
}

func (f *filling) drawDemand() resources {
	s, names := f.source, lists.Keys(f.Total)
	typical := func(name string) int64 { return int64(f.Total[name]) / s.Int64(1, f.tasks) }
	demand := draw.Map(s, names, func(name string) float64 { return float64(s.Int64(0, typical(name))) })
	dominant := draw.OneOf(s, names...)
	demand[dominant] = max(float64(typical(dominant)+s.Int64(0, 1)), 1)
	return demand
}

// runs returns how many tasks of one demand fit in count tasks of another.
func runs(demand, other resources, count int) int {
	tasks := int64(math.MaxInt32)
	for name, amount := range demand {
		if amount > 0 {
			tasks = min(tasks, int64(max(count, 0))*int64(other[name])/int64(amount))
		}
	}
	return int(tasks)
}

func (f *filling) paretoEfficient() error {
	free := sum(f.Total)
	for job, demand := range f.Demands {
		add(free, demand, -float64(f.AtEnd[job]))
	}
	if inDebt(free) {
		return fmt.Errorf("the pool is overdrawn to %v", free)
	}
	for job, demand := range f.Demands {
		if runs(demand, free, 1) > 0 {
			return fmt.Errorf("a task of job %d still fits", job)
		}
	}
	return nil
}

func (f *filling) envyFree() error {
	for _, counts := range [][]int{f.AtFirstRetirement, f.AtEnd} {
		for job, demand := range f.Demands {
			for other, theirs := range f.Demands {
				if runs(demand, theirs, counts[other]-1) > counts[job] {
					return fmt.Errorf("job %d envies job %d", job, other)
				}
			}
		}
	}
	return nil
}

func (f *filling) rewardsSharing() error {
	shares, spare := make([]*big.Rat, len(f.Demands)), big.NewRat(1, 1)
	for job, demand := range f.Demands {
		fractions := lists.Map(lists.Keys(f.Total), func(name string) *big.Rat { return big.NewRat(int64(demand[name]), int64(f.Total[name])) })
		shares[job] = slices.MaxFunc(fractions, (*big.Rat).Cmp)
		spare.Sub(spare, shares[job])
	}
	for _, counts := range [][]int{f.AtFirstRetirement, f.AtEnd} {
		for job, count := range counts {
			scaled := big.NewRat(int64(count*len(counts)), 1)
			if scaled.Mul(scaled, shares[job]).Cmp(spare) <= 0 {
				return fmt.Errorf("job %d has too little with %d tasks", job, count)
			}
		}
	}
	return nil
}

func (f *filling) strategyProof() error {
	job, lie := f.source.Index(len(f.Demands)), f.drawDemand()
	declared := drfref.FillIn{Total: f.Total, Demands: slices.Clone(f.Demands)}
	declared.Demands[job] = lie
	out, err := f.fill(declared)
	if err != nil {
		return err
	}
	if count := out.AtFirstRetirement[job]; runs(f.Demands[job], lie, count-1) > f.AtFirstRetirement[job] {
		return fmt.Errorf("by declaring %v, job %d gets %d such tasks", lie, job, count)
	}
	return nil
}
