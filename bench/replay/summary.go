package replay

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A Summary is the state after the last arrival for one workload and policy,
// over the seeds. Allocation and fragmentation are percentages of all GPU.
type Summary struct {
	Workload      string `json:"workload"`
	Policy        string `json:"policy"`
	Seeds         int    `json:"seeds"`
	Allocation    Spread `json:"allocation"`
	Fragmentation Spread `json:"fragmentation"`

	// AgainstFGD is the allocation less that of FGD on the same arrivals. It is
	// nil for FGD itself, and if FGD was not run.
	AgainstFGD *Spread `json:"against_fgd,omitzero"`

	// AgainstFGDInterval bounds the mean of AgainstFGD. It is nil with fewer than two seeds.
	AgainstFGDInterval *Interval `json:"against_fgd_interval,omitzero"`

	// A policy can raise its allocation by refusing pods that fit, such as those
	// that ask for no GPU. These count the pods refused, and those of them that fitted.
	Refused        Spread `json:"refused"`
	RefusedFitting Spread `json:"refused_fitting"`
}

// An Interval is a 95% confidence interval for a mean, from Student's t distribution.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func intervalOf(values []float64) *Interval {
	if len(values) < 2 {
		return nil
	}
	s, n := spreadOf(values), float64(len(values))
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * s.Deviation / math.Sqrt(n)
	// The quantile's last bits vary by platform.
	round := func(x float64) float64 { return math.Round(x*1e6) / 1e6 }
	return &Interval{round(s.Mean - margin), round(s.Mean + margin)}
}

// A Spread is a mean and a sample standard deviation, which is 0 for one value.
type Spread struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

func spreadOf(values []float64) Spread {
	s := Spread{Mean: pairwiseSum(values) / float64(len(values))}
	for _, v := range values {
		s.Deviation += float64((v - s.Mean) * (v - s.Mean))
	}
	s.Deviation = math.Sqrt(s.Deviation / float64(max(len(values)-1, 1)))
	return s
}

// runs splits sorted experiments where the key changes.
func runs(experiments []Experiment, key func(Experiment) string) (groups [][]Experiment) {
	start := 0
	for i := range experiments {
		if i+1 == len(experiments) || key(experiments[i+1]) != key(experiments[i]) {
			groups, start = append(groups, experiments[start:i+1]), i+1
		}
	}
	return groups
}

func (r *Result) byWorkload() [][]Experiment {
	return runs(r.Experiments, func(e Experiment) string { return e.Workload })
}

func byPolicy(workload []Experiment) [][]Experiment {
	return runs(workload, func(e Experiment) string { return e.Policy })
}

// Summaries returns a summary for each workload and policy.
func (r *Result) Summaries() []Summary {
	var summaries []Summary
	for _, workload := range r.byWorkload() {
		summaries = append(summaries, r.summarize(workload, 1)...)
	}
	return summaries
}

// Overall returns a summary for each policy, with no Workload, in which a seed's
// value is its mean over the workloads. It leaves out a seed that some workload has
// not finished, and is nil with fewer than two workloads.
func (r *Result) Overall() []Summary {
	workloads := len(r.byWorkload())
	if workloads < 2 {
		return nil
	}
	finished := map[string]map[int64][]*Experiment{}
	for i := range r.Experiments {
		e := &r.Experiments[i]
		if finished[e.Policy] == nil {
			finished[e.Policy] = map[int64][]*Experiment{}
		}
		finished[e.Policy][e.Seed] = append(finished[e.Policy][e.Seed], e)
	}
	var sums []Experiment
	for _, policy := range slices.Sorted(maps.Keys(finished)) {
		for _, seed := range slices.Sorted(maps.Keys(finished[policy])) {
			if experiments := finished[policy][seed]; len(experiments) == workloads {
				sums = append(sums, sumOf(experiments))
			}
		}
	}
	return r.summarize(sums, workloads)
}

// sumOf adds up the final states of experiments of one policy and seed.
func sumOf(experiments []*Experiment) Experiment {
	sum := Experiment{Policy: experiments[0].Policy, Seed: experiments[0].Seed}
	for _, e := range experiments {
		sum.Allocated += e.Allocated
		sum.Refused += e.Refused
		sum.RefusedFitting += e.RefusedFitting
		for class, amount := range e.Idle {
			sum.Idle[class] += amount
		}
	}
	return sum
}

func (r *Result) percent(milli float64) float64 { return 100 * milli / frag.Whole / float64(r.GPUs) }

// summarize takes experiments that are each the sum of so many workloads.
func (r *Result) summarize(experiments []Experiment, workloads int) (summaries []Summary) {
	fgd := map[int64]int64{}
	for _, e := range experiments {
		if e.Policy == fgdName {
			fgd[e.Seed] = e.Allocated
		}
	}
	n := float64(workloads)
	for _, seeds := range byPolicy(experiments) {
		var allocated, fragmented, refused, fitting, leads []float64
		for _, e := range seeds {
			allocated = append(allocated, r.percent(float64(e.Allocated))/n)
			fragmented = append(fragmented, r.percent(e.Idle.Fragmentation())/n)
			refused, fitting = append(refused, float64(e.Refused)/n), append(fitting, float64(e.RefusedFitting)/n)
			if rival, ok := fgd[e.Seed]; ok && e.Policy != fgdName {
				leads = append(leads, r.percent(float64(e.Allocated-rival))/n)
			}
		}
		s := Summary{
			Workload: seeds[0].Workload, Policy: seeds[0].Policy, Seeds: len(seeds),
			Allocation: spreadOf(allocated), Fragmentation: spreadOf(fragmented),
			Refused: spreadOf(refused), RefusedFitting: spreadOf(fitting),
		}
		if leads != nil {
			s.AgainstFGD, s.AgainstFGDInterval = ptr.To(spreadOf(leads)), intervalOf(leads)
		}
		summaries = append(summaries, s)
	}
	return summaries
}
