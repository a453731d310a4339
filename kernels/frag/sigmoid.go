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
	steps[0] = impossible / 2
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

// A bucket is the score at the lower end of a range of gains, with its own step
// and the next.
type bucket struct {
	score      int
	step, next float64
}

var buckets = func() (buckets [numBuckets]bucket) {
	score := 0
	for b := range buckets {
		if steps[score+1] <= float64((b-zeroBucket)*bucketWidth) {
			score++
		}
		buckets[b] = bucket{score, steps[score], steps[score+1]}
	}
	return buckets
}()

// stepBelow returns the last step that gain+rest reaches, and its score. The sum
// is left to it so that rest can be added in while gain is still being loaded.
// A sum that rounds up into the next bucket may get a step too many, which an
// estimate then fails to confirm.
func stepBelow(gain, rest float64) (score int, step float64) {
	i := int64(gain+(rest+zeroBucket*bucketWidth)) >> fragasm.BucketBits
	if uint64(i) >= numBuckets {
		i = min(max(i, 0), numBuckets-1)
	}
	b := &buckets[i]
	if gain+rest >= b.next {
		return b.score + 1, b.next
	}
	return b.score, b.step
}
