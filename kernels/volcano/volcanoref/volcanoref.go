// Package volcanoref is the reference for the volcano family: queue entitlement
// by water-filling, and hierarchical DRF, written to be read beside
// docs/kernels/volcano.md. It owns the In and Out types of the family's cases.
//
// # Goroutines
//
// Its functions keep no state and leave their input unchanged, so goroutines may
// call them freely.
package volcanoref

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// Limits beside those of package kernels. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxCells limits the number of queues and jobs times the number of resources.
	MaxCells = 1 << 26

	// MaxSteps limits the work on one case. Each round of water-filling takes a
	// step for each open queue and resource. Ordering a pair takes as many as the
	// depths of its two queues.
	MaxSteps = 1 << 27

	// The answer of [Deserved] names every resource for every queue, so it can be
	// far larger than its input. MaxEntitlements limits the queues times the
	// resources, of which it counts 8 at least. MaxNameBytes limits the queues times
	// the length of all names, quoted.
	MaxEntitlements = 1 << 22
	MaxNameBytes    = 1 << 26
)

// Resources maps resource names to amounts, in Volcano's units: bytes for
// "memory", a count for "pods" and thousandths for the rest.
type Resources map[string]int64

// checkSize refuses more vectors over the resources of total than the limits allow.
func checkSize(total Resources, queues, jobs int) error {
	switch {
	case len(total) > kernels.MaxResources:
		return fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	case max(queues, jobs) > kernels.MaxItems:
		return fmt.Errorf("%w: more than MaxItems (%d) queues or jobs", kernels.ErrTooLarge, kernels.MaxItems)
	case (queues+jobs)*len(total) > MaxCells:
		return fmt.Errorf("%w: queues and jobs times resources exceed MaxCells (%d)", kernels.ErrTooLarge, MaxCells)
	}
	return nil
}

// checkAmounts refuses an amount outside 0 to most, or of a resource that total lacks.
func checkAmounts(total Resources, most int64, vectors ...Resources) error {
	for _, v := range vectors {
		var bad []string
		for r, amount := range v {
			if _, known := total[r]; !known || amount < 0 || amount > most {
				bad = append(bad, r)
			}
		}
		if len(bad) > 0 {
			r := slices.Min(bad) // the same message on every run
			return fmt.Errorf("%w: %d of %q: want 0 to %d of a resource in the total", kernels.ErrOutOfRange, v[r], r, most)
		}
	}
	return nil
}

func (v Resources) resources() []string { return slices.Sorted(maps.Keys(v)) }
