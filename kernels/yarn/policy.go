// Package yarn orders the applications in a queue as the fair ordering policy of
// Apache Hadoop YARN does: the one that holds the least memory is served first.
//
// [Policy.Compare] orders two applications. A [Queue] keeps many in order while
// their memory changes, at O(log n) comparisons for each change.
// docs/kernels/yarn.md defines them.
//
// # Algorithm
//
// A Queue divides the applications into blocks of 16, and keeps a tournament tree
// over the minimum of each block. A change that cannot affect its block's minimum
// costs one comparison. Any other marks the block dirty, and the next read scans
// that block and replays its path to the root. With size-based weight, shares
// start as lower bounds that need no logarithm, and are computed exactly only
// for members that come close to a minimum.
//
// # Goroutines
//
// Goroutines may share a Policy. They may not share a Queue without a lock, even
// to read it: a read does the re-ordering that earlier calls deferred.
package yarn

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/exactmath"
	"github.com/schedkern/schedkern/kernels"
)

// An App is what the policy knows of an application.
type App struct {
	Used    int64 // memory held, in MB
	Pending int64 // memory still wanted, in MB
	Start   int64 // start time, in any unit
	Cluster int64 // first part of the submission number
	Seq     int64 // second part of the submission number
}

// Check refuses, with [kernels.ErrOutOfRange], an application whose Used or
// Pending is negative, whose demand (their sum) overflows, or whose Seq is
// outside [0, 2³¹).
func (a App) Check() error {
	if validMemory(a.Used, a.Pending) && validSeq(a.Seq) {
		return nil
	}
	return a.refusal()
}

func (a *App) refusal() error {
	if !validMemory(a.Used, a.Pending) {
		return fmt.Errorf("%w: used (%d), pending (%d) and their sum must be in [0, 2^63)", kernels.ErrOutOfRange, a.Used, a.Pending)
	}
	return fmt.Errorf("%w: seq (%d) must be in [0, 2^31)", kernels.ErrOutOfRange, a.Seq)
}

func validSeq(seq int64) bool { return uint64(seq) <= math.MaxInt32 }

// validMemory relies on a sum of two amounts turning negative if it overflows.
func validMemory(used, pending int64) bool { return used|pending|(used+pending) >= 0 }

// A memory is the part of an [App] that changes, and that its share comes from.
type memory struct{ used, pending int64 }

func (m memory) demand() int64 { return m.used + m.pending }

// A Submission is the part of an [App] that never changes.
type Submission struct{ Start, Cluster, Seq int64 }

func (s Submission) number() number { return number{s.Cluster, s.Seq} }

func (a *App) memory() memory         { return memory{a.Used, a.Pending} }
func (a *App) submission() Submission { return Submission{a.Start, a.Cluster, a.Seq} }

// A Policy says how memory becomes a share. The zero value is YARN's default.
type Policy struct {
	// SizeBasedWeight divides the memory held by log₂(1 + demand), so that a
	// large application is not starved by a stream of small ones.
	SizeBasedWeight bool
}

// Share returns the first key of the order, with the bits that YARN computes.
// It is meaningful only if a passes [App.Check].
func (p Policy) Share(a *App) float64 { return p.share(a.memory()) }

func (p Policy) share(m memory) float64 {
	if !p.SizeBasedWeight || m.used == 0 {
		return float64(m.used)
	}
	return float64(m.used) / (exactmath.Log1p(m.demand()) / math.Ln2)
}

// Compare returns -1 if a is served first, 1 if b is, and 0 on a tie, which
// takes equal submission numbers. The keys are the lesser share, the
// earlier start, any demand before none, and the lesser submission number.
// The answer is meaningful only if both pass [App.Check].
func (p Policy) Compare(a, b *App) int {
	if p.SizeBasedWeight && a.Used|b.Used < maxRoughUse {
		// Cross-multiply with rough weights. If the two sides differ by more than
		// the weights' error can explain, neither logarithm is needed.
		gap := a.Used*roughWeight(b.memory()) - b.Used*roughWeight(a.memory())
		if max(gap, -gap) > (a.Used+b.Used)*roughWeightExcess {
			return int(gap>>63 | 1) // its sign, without a branch
		}
	}
	return p.compareExactly(a, b)
}

func (p Policy) compareExactly(a, b *App) int {
	if order := cmp.Compare(p.Share(a), p.Share(b)); order != 0 {
		return order
	}
	if order := cmp.Compare(a.Start, b.Start); order != 0 {
		return order
	}
	return compareLastKeys(a.submission().number(), b.submission().number(), a.memory().demand() == 0, b.memory().demand() == 0)
}

// compareLastKeys orders two applications of equal share and start. One is idle
// if it has no demand.
func compareLastKeys(a, b number, aIdle, bIdle bool) int {
	switch {
	case aIdle && !bIdle:
		return 1
	case bIdle && !aIdle:
		return -1
	case a.cluster != b.cluster:
		return cmp.Compare(a.cluster, b.cluster)
	}
	return cmp.Compare(a.seq, b.seq)
}

// A rough weight is a fixed-point number below 64.
const (
	fractionBits      = 20
	unitWeight        = 1 << fractionBits
	roughWeightExcess = unitWeight * 88 / 1000 // bounds the amount by which it is too high

	maxRoughUse = 1 << (63 - 6 - fractionBits) // less than this can be multiplied by it
)

// roughWeight returns a little more than log₂(1 + demand). For 2ᵉ·(1+f), the bits
// of a float64 spell out e + f, which falls short of the logarithm by 0 to 0.0861.
// Adding 0.087 leaves a margin of 0.0009 at either end, hundreds of times what
// rounding can cost here or in an exact share.
func roughWeight(m memory) int64 {
	const offset = 1023*unitWeight - unitWeight*87/1000
	return int64(math.Float64bits(float64(m.demand())+1)>>(52-fractionBits)) - offset
}

// lowerBound returns the bits of a number that is at most the share, and close
// to it, without a logarithm.
func (p Policy) lowerBound(m memory) uint64 {
	share := float64(m.used)
	if p.SizeBasedWeight {
		share = share * unitWeight / float64(roughWeight(m))
	}
	return math.Float64bits(share)
}
