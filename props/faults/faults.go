// Package faults holds bugs that real schedulers had, each rebuilt small beside
// a mended twin. They measure package [props]: a suite must catch each bug on
// generated inputs, and must pass each twin.
//
// The suites here use only the public API and its default generators, as a
// scheduler's maintainer would, so they also serve as examples of adapters.
package faults

import (
	"context"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

// A Fault is one bug and its mend.
type Fault struct {
	Name    string
	Origin  string      // the project, and its issue or commit
	Mistake string      // what the faulty version does
	Laws    []props.Law // those that it breaks, and that must catch it
	Claims  []props.Law // what the function promises beyond the default laws
	Faulty  props.Suite
	Mended  props.Suite
	Options []props.Option // any others that both suites are run with
}

// All returns the faults.
func All() []Fault {
	return slices.Concat(orderFaults(), shareFaults(), divisionFaults(), victimFaults(), placementFaults(), callFaults(),
		amountFaults(), eventFaults(), nameFaults(), clusterFaults(), preemptionFaults())
}

// A Measurement says how a fault and its twin fared over several seeds. Cases and
// Size are those of the worst seed.
type Measurement struct {
	Seeds       int // on which the faulty version was run
	Caught      int // on which each of the fault's laws caught it
	Cases       int // needed to catch it
	Size        int // of the shrunk input; see [props.Failure]
	Input       string
	TwinSeeds   int // on which the mended version was run
	FalseAlarms int // on which it did not pass
}

// OK reports whether every seed caught the fault and passed its twin.
func (m Measurement) OK() bool { return m.Caught == m.Seeds && m.FalseAlarms == 0 }

// Measure runs the faulty version on seeds 1 to seeds, and the mended one on 1
// to twinSeeds, with the default budget and no saved failures.
func (f Fault) Measure(ctx context.Context, seeds, twinSeeds int) (Measurement, error) {
	m := Measurement{Seeds: seeds, TwinSeeds: twinSeeds}
	for seed := range seeds {
		result, err := f.run(ctx, f.Faulty, seed+1)
		if err != nil {
			return m, err
		}
		m.count(f.Laws, result)
	}
	for seed := range twinSeeds {
		result, err := f.run(ctx, f.Mended, seed+1)
		if err != nil {
			return m, err
		}
		if !result.OK() {
			m.FalseAlarms++
		}
	}
	return m, nil
}

func (f Fault) run(ctx context.Context, suite props.Suite, seed int) (props.Result, error) {
	result := props.Run(ctx, suite, append([]props.Option{props.Claim(f.Claims...), props.Seed(uint64(seed))}, f.Options...)...)
	if result.Err != nil {
		return result, fmt.Errorf("%s, seed %d: %w", f.Name, seed, result.Err)
	}
	return result, nil
}

func (m *Measurement) count(laws []props.Law, result props.Result) {
	for _, law := range laws {
		failure := result.Failure(law)
		if failure == nil {
			return
		}
		m.Cases = max(m.Cases, failure.Case)
		if failure.Size > m.Size || m.Input == "" {
			m.Size, m.Input = failure.Size, failure.Input
		}
	}
	m.Caught++
}

func laws(laws ...props.Law) []props.Law { return laws }
