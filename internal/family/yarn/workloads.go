package yarn

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

const (
	recordedApps    = 10_000
	recordedUpdates = 2_000
	comparedApps    = 1024
)

var (
	recordedWeighted = scenario{apps: recordedApps, sizeBasedWeight: true, recorded: "yarn-10000-sbw"}
	recordedPlain    = scenario{apps: recordedApps, recorded: "yarn-10000-plain"}
)

var workloads = []family.Workload{
	{
		Name: "yarn-compare-sbw", Summary: "compare two applications, with size-based weight", Elements: 1,
		Reloads: true, Setup: compareOp.On(scenario{apps: comparedApps, sizeBasedWeight: true}.inputs),
	},
	{
		Name: "yarn-build-sbw", Summary: "load a new queue of 10,000 applications, add them and take the head, with size-based weight", Elements: recordedApps,
		Reloads: true, Setup: buildOp.On(recordedWeighted.inputs),
	},
	{
		Name: "yarn-build-plain", Summary: "load a new queue of 10,000 applications, add them and take the head", Elements: recordedApps,
		Reloads: true, Setup: buildOp.On(recordedPlain.inputs),
	},
	{
		Name: "yarn-update-sbw", Summary: "update one of 10,000 applications and take the head, with size-based weight", Elements: 1,
		Setup: updateOp.On(recordedWeighted.inputs),
	},
	{
		Name: "yarn-update-plain", Summary: "update one of 10,000 applications and take the head", Elements: 1,
		Setup: updateOp.On(recordedPlain.inputs),
	},
	{
		Name: "yarn-hard-head-sbw", Summary: "update the head of 10,000 applications and take the next, with size-based weight", Elements: 1,
		HardVariantOf: "yarn-update-sbw", Setup: updateOp.On(scenario{apps: recordedApps, sizeBasedWeight: true, atHead: true}.inputs),
	},
	{
		Name: "yarn-hard-head-plain", Summary: "update the head of 10,000 applications and take the next", Elements: 1,
		HardVariantOf: "yarn-update-plain", Setup: updateOp.On(scenario{apps: recordedApps, atHead: true}.inputs),
	},
}

var curves = []family.Curve{
	{Name: "yarn-build", Unit: "applications", Growth: "n", At: func(n int) family.Setup {
		return buildOp.On(scenario{apps: n, sizeBasedWeight: true}.inputs)
	}},
	{Name: "yarn-update-head", Unit: "applications", Growth: "log n", At: func(n int) family.Setup {
		return updateOp.On(scenario{apps: n, sizeBasedWeight: true, atHead: true}.inputs)
	}},
}

// A scenario describes the traffic of a workload.
type scenario struct {
	apps                    int
	sizeBasedWeight, atHead bool
	recorded                string // the workload case that holds upstream's orders, if any
}

func (s scenario) traffic() traffic { return newTraffic(s.apps, s.sizeBasedWeight, s.atHead) }

func (s scenario) inputs() ([]scenario, error) { return []scenario{s}, nil }

var (
	buildOp = family.Operation[scenario]{
		Reference: func(s scenario) (family.Op, error) { return s.building(newReferenceDriver), nil },
		Fast:      func(s scenario, _ isa.Set) (family.Op, error) { return s.building(newFastDriver), nil },
		Reload:    func(s scenario) (family.Op, error) { return s.building(newReloadDriver), nil },
		Read:      readApps,
	}
	updateOp = family.Operation[scenario]{
		Reference: func(s scenario) (family.Op, error) { return s.updating(newReferenceDriver) },
		Fast:      func(s scenario, _ isa.Set) (family.Op, error) { return s.updating(newFastDriver) },
	}
)

func (s scenario) building(newDriver func(traffic) driver) family.Op {
	d := newDriver(s.traffic())
	return family.Op{Run: d.build, Check: func() error { return s.check(d, 0) }}
}

func (s scenario) updating(newDriver func(traffic) driver) (family.Op, error) {
	d := newDriver(s.traffic())
	return family.Op{Run: d.update, Check: func() error { return s.check(d, recordedUpdates) }}, d.build()
}

// check builds and updates d beside a reference. Every head must be the
// reference's, and the final order also upstream's where that was recorded.
func (s scenario) check(d driver, updates int) error {
	model := newReferenceDriver(s.traffic())
	step := driver.build
	for done := range updates + 1 {
		if err := cmp.Or(step(d), step(model)); err != nil {
			return err
		}
		if got, want := d.lastHead(), model.lastHead(); got != want {
			return fmt.Errorf("after %d updates the head is %s, not %s", done, got, want)
		}
		step = driver.update
	}
	if s.recorded == "" {
		return family.Same("the order", d.order(), model.order())
	}
	_, out, err := orderDef.Load(s.recorded)
	if err != nil {
		return err
	}
	if updates == 0 {
		return family.Same("the order", d.order(), out.Reads[0])
	}
	return family.Same("the order", d.order(), out.Assignment)
}

// A pairing yields the pairs of applications that the comparisons are of, and
// sums the answers.
type pairing struct {
	next uint
	sum  int
}

func (p *pairing) pair() (a, b uint) {
	a = p.next
	p.next++
	return a % comparedApps, (7*a + 1) % comparedApps
}

func (p *pairing) op(run func() error) family.Op {
	check := func() error {
		*p = pairing{}
		for range comparedApps {
			if err := run(); err != nil {
				return err
			}
		}
		const firstWins = 517 // as upstream counts; the second wins the rest
		return family.Same("the sum of the orders", p.sum, comparedApps-2*firstWins)
	}
	return family.Op{Run: run, Check: check}
}

var compareOp = family.Operation[scenario]{Reference: referenceComparisons, Fast: fastComparisons, Reload: reloadComparisons, Read: readPairs}

func referenceComparisons(s scenario) (family.Op, error) {
	apps, p := s.traffic().apps, new(pairing)
	return p.op(func() error {
		a, b := p.pair()
		out, err := yarnref.Compare(yarnref.CompareIn{SizeBasedWeight: true, A: apps[a].App, B: apps[b].App})
		p.sum += out.Order
		return err
	}), nil
}

func fastComparisons(s scenario, _ isa.Set) (family.Op, error) {
	apps, p := fastApps(s.traffic().apps), new(pairing)
	policy := yarn.Policy{SizeBasedWeight: true}
	return p.op(func() error {
		a, b := p.pair()
		p.sum += policy.Compare(&apps[a], &apps[b])
		return nil
	}), nil
}
