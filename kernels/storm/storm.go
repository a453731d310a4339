// Package storm places a stream topology's executors as Apache Storm's generic
// resource-aware strategy does: connected executors come together, on the racks
// and nodes that already hold most of the topology, and away from rare
// resources that they do not ask for.
//
// [Cluster.AppendSchedule] is the whole strategy. Its parts are also there on
// their own: [Columns.Availability], [Ranker] and [Topology.AppendOrder].
//
// docs/kernels/storm.md defines them. A vector has one element for each of the
// [Columns]. A Cluster, a Ranker and a Topology each have a Load method, which
// takes a new snapshot from the caller's own data without allocating. Their zero
// values have no columns.
//
// # Algorithm
//
// Storm sorts every rack and node for each executor. A Cluster looks only for the
// first node of that order that fits: it keeps a bit set of the nodes that each
// distinct request may still fit, and stays on a node while that remains the best.
// Scores are estimated with multiplications, and computed exactly only in a near
// tie. A Ranker, which must give the whole order, radix-sorts the estimates.
//
// # Goroutines
//
// Goroutines may share Columns. A [Ranker], a [Topology] and a [Cluster] hold
// scratch memory, so each belongs to one goroutine at a time.
package storm

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

const (
	// ErrExceedsTotal refuses an object that has more of a resource than the total.
	ErrExceedsTotal kernels.Refusal = "exceeds_total"

	// ErrNoSpout refuses a topology in which no ordinary component is a spout.
	ErrNoSpout kernels.Refusal = "no_spout"
)

// Limits on input. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxExecutors is the most executors that one component may have, placed
	// ones included. At most [kernels.MaxItems] may be pending in all.
	MaxExecutors = 1 << 40

	// MaxCells bounds the resources times the objects, racks, nodes or components.
	MaxCells = 1 << 23

	// MaxSteps bounds the search of one schedule. Looking at a rack or a node
	// takes four steps, and four more for every four resources begun.
	MaxSteps = 1 << 32

	stepsPerLook    = 4
	stepsPerNearTie = 256 // divisions, on rows that may be far from any cache
)

func tooMany(what, limit string, value int64) error {
	return fmt.Errorf("%w: more than %s (%d) %s", kernels.ErrTooLarge, limit, value, what)
}
