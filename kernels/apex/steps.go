package apex

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

// MaxSteps is the limit under which a case is answered: a few seconds' work.
const MaxSteps = 1 << 31

// Work is priced by its time, a step being about a nanosecond.
const (
	stepsPerWord    = 4   // of 64 hosts, passed over
	stepsPerHost    = 2   // tested on its own
	stepsPerRequest = 512 // whose container may be far from any cache
	stepsPerList    = 4   // of peers, asked about 64 hosts
	stepsPerMove    = 16  // a location removed from a list and added again
	stepsPerVisit   = 8   // of a heartbeat to a pending request
	masksPerStep    = 4   // shifted in a sparse multiset
)

// moveSteps returns the steps of adding a host to a list of peers, and removing it.
func moveSteps(peers, hosts int) int64 {
	if isLong(peers, hosts) {
		return stepsPerMove
	}
	return stepsPerMove + int64(peers/masksPerStep)
}

var errOutOfSteps = fmt.Errorf("%w: past the limit on steps (MaxSteps, in a case)", kernels.ErrTooLarge)

// SetStepLimit bounds the work that a hostile plan can cause, and counts afresh.
// Once the Placer and its [PendingList] have taken more steps than that, they
// refuse to search with [kernels.ErrTooLarge]. A step takes about a nanosecond.
// A new Placer has no limit. [Placer.Load] keeps the limit, and counts afresh.
func (p *Placer) SetStepLimit(steps int64) { p.steps, p.stepLimit, p.limited = 0, steps, true }

func (p *Placer) outOfSteps() bool { return p.limited && p.steps > p.stepLimit }
