package frag

import (
	"github.com/schedkern/schedkern/internal/exactmath"
	"github.com/schedkern/schedkern/kernels/internal/fragasm"
)

const (
	neutralScore = 50 // of a placement that changes nothing
	maxScore     = 100
)

// sigmoid is the definition of a score: that of a placement which lowers the
// fragmentation by gain.
func sigmoid(gain float64) int {
	return int(1 / (1 + exactmath.Exp(-(gain / 1000))) * 100)
}

// Estimated gains are looked up in a table of the sigmoid's steps instead. They
// are counted in ticks, because Go compares integers without a branch.
const (
	tickBits     = 24
	ticksPerUnit = 1 << tickBits

	// Steps are at least 40 apart, so a bucket of 32 holds at most one. The
	// buckets cover the steps to 1 through 99, which lie within ±4596. The step
	// to 100, near 36737, counts as lying in the last.
	bucketBits = fragasm.BucketBits
	numBuckets = fragasm.Buckets
	zeroBucket = numBuckets / 2
)

// A stairs is the sigmoid as a table. Each step is within a tick of the truth.
type stairs struct {
	steps [maxScore + 1]int64 // by score: the least gain that earns it
	base  [numBuckets]uint8   // by bucket: the score at its lower end
	next  [numBuckets]int64   // by bucket: the step up from that score
}

var sigmoidStairs = newStairs()

func newStairs() (s stairs) {
	s.steps[0] = -1 << (30 + tickBits) // below the gain of any compiled list
	for score := 1; score <= maxScore; score++ {
		var below, reached int64 = -1 << (16 + tickBits), 1 << (16 + tickBits)
		for reached-below > 1 {
			if mid := (below + reached) >> 1; sigmoid(float64(mid)/ticksPerUnit) >= score {
				reached = mid
			} else {
				below = mid
			}
		}
		s.steps[score] = reached
	}
	score := 0
	for b := range numBuckets {
		if s.steps[score+1] <= int64(b-zeroBucket)<<(bucketBits+tickBits) {
			score++
		}
		s.base[b], s.next[b] = uint8(score), s.steps[score+1]
	}
	return s
}

// score returns the score of a gain in ticks.
func (s *stairs) score(gain int64) int {
	b := gain>>(bucketBits+tickBits) + zeroBucket
	if uint64(b) >= numBuckets {
		b = min(max(b, 0), numBuckets-1)
	}
	return int(s.base[b]) + 1 + int((gain-s.next[b])>>63)
}
