// Package apex chooses the host on which each container is requested, as Apache
// Apex's resource request handler does, with its defects corrected.
//
// A [Cluster] holds the latest report on each host. A [Placer] applies one [Plan]
// to it: node-local groups, requested hosts, and strict and preferred
// anti-affinity. A [PendingList] keeps the requests that have not been granted,
// and repeats those that time out. A [Blacklist] confines a request to some
// hosts.
//
// docs/kernels/apex.md defines them. Hosts and containers are indices.
// [Cluster.Load] and [Placer.Load] take a new snapshot without allocating.
//
// # Algorithm
//
// Apex tests every host against every peer. Here a Cluster keeps a bitmap index of
// its hosts by free memory and by free cores, and a Placer keeps a bit set of the
// hosts that each list of peers occupies. A request is a first-fit search over the
// intersection of two bitmaps less those bit sets, which rules out 64 hosts at a
// time. Hosts are indexed when a search first reaches them, so that a load only
// copies them. Cohorts are found once, by union-find.
//
// # Goroutines
//
// Goroutines may share a Cluster, each with its own Placer, while none of them
// reports to it or loads it. Every other type belongs to one goroutine at a time.
package apex

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

const (
	// ErrDuplicateContainer refuses two containers with one id.
	ErrDuplicateContainer kernels.Refusal = "duplicate_container"

	// ErrUnknownContainer refuses an id or an index that no container has.
	ErrUnknownContainer kernels.Refusal = "unknown_container"

	// ErrConflictingConstraints refuses strict peers that groups tie to one host.
	ErrConflictingConstraints kernels.Refusal = "conflicting_constraints"
)

// none is the host of whatever has no host.
const none = -1

// Resources is an amount of both resources. Each must lie in [0, 2³¹).
type Resources struct{ Memory, VCores int64 }

func (r Resources) valid() bool { return inRange(r.Memory | r.VCores) }

func inRange(n int64) bool { return uint64(n) <= math.MaxInt32 }

// checkCount refuses the length of a list if it is negative or past a limit.
func checkCount(n int, what, name string, limit int) error {
	switch {
	case n < 0:
		return fmt.Errorf("%w: %d %s", kernels.ErrOutOfRange, n, what)
	case n > limit:
		return fmt.Errorf("%w: more than %s (%d) %s", kernels.ErrTooLarge, name, limit, what)
	}
	return nil
}
