package frag

import (
	"github.com/schedkern/schedkern/internal/exactmath"
	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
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

// scoreOf is sigmoid, which is slow, with a short cut for the gains that are 0 but for rounding.
func scoreOf(gain float64) int {
	switch {
	case -1e-13 < gain && gain < 1:
		return neutralScore
	case -1 < gain && gain < -4e-13:
		return neutralScore - 1
	}
	return sigmoid(gain)
}

// Estimated gains are looked up in a table of the sigmoid's steps instead.
const (
	stepError = 0x1p-20 // how far a step of the table may lie above the true one

	// Steps are at least 40 apart, so a bucket of 32 holds at most one. The
	// buckets cover the steps to 1 through 99, which lie within ±4596. The step
	// to 100, near 36737, counts as lying in the last.
	bucketWidth = 1 << fragasm.BucketBits
	numBuckets  = fragasm.Buckets
	zeroBucket  = numBuckets / 2
)

// steps holds, by score, the least gain that earns it.
var steps = func() (steps [maxScore + 1]float64) {
	steps[0] = -0x1p29 // below any gain
	for score := 1; score <= maxScore; score++ {
		step := float64(1 << 16)
		for stride := step; stride >= stepError; stride /= 2 {
			if sigmoid(step-stride) >= score {
				step -= stride
			}
		}
		steps[score] = step
	}
	return steps
}()

// buckets holds the score at the lower end of each range of gains.
var buckets = func() (buckets [numBuckets]uint8) {
	score := uint8(0)
	for b := range buckets {
		if steps[score+1] <= float64((b-zeroBucket)*bucketWidth) {
			score++
		}
		buckets[b] = score
	}
	return buckets
}()

// candidateSteps is steps in the form of candidates.
var candidateSteps = func() (as [256]candidate) {
	for score, step := range steps {
		as[score] = candidateOf(step, 0)
	}
	return as
}()

// scoreBelow returns the score of the last step that c reaches.
func scoreBelow(c candidate) int {
	i := int64(c)>>(candidatePoint+fragasm.BucketBits) + zeroBucket
	if uint64(i) >= numBuckets {
		i = min(max(i, 0), numBuckets-1)
	}
	score := buckets[i]
	return int(score) + int(uint64(candidateSteps[score+1]-1-c)>>63)
}
