package exactmath_test

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/schedkern/schedkern/internal/exactmath"
)

func ExampleLog1p() {
	fmt.Println(exactmath.Log1p(0), exactmath.Log1p(1))
	// Output: 0 0.6931471805599453
}

// log1pArguments yields every small argument, those around each point where the
// reduction changes its exponent or f vanishes, and random ones of every length.
func log1pArguments() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for n := range int64(1 << 18) {
			if !yield(n) || !yield(random.Int64()>>(n%45)) {
				return
			}
		}
		for k := 10; k <= 62; k++ {
			ulp := int64(1) << max(k-53, 0)
			for _, centre := range []int64{1 << k, int64(math.Ldexp(math.Sqrt2, k)), math.MaxInt64 - 16*ulp} {
				for step := int64(-16); step <= 16; step++ {
					if !yield(centre + step*ulp) {
						return
					}
				}
			}
		}
	}
}

func TestLog1pAgreesWithTheStandardLibrary(t *testing.T) {
	// 175 is the least argument at which a fused math.Log1p is one ulp off.
	var tolerance int64
	if math.Log1p(175) != exactmath.Log1p(175) {
		tolerance = 1
	}
	for n := range log1pArguments() {
		got, want := exactmath.Log1p(n), math.Log1p(float64(n))
		if ulps := int64(math.Float64bits(got) - math.Float64bits(want)); max(ulps, -ulps) > tolerance {
			t.Fatalf("Log1p(%d) = %v, want %v", n, got, want)
		}
	}
}

func TestLog1pHasTheSameBitsEverywhere(t *testing.T) {
	// The digest of math.Log1p over the same arguments, with GOAMD64=v1.
	const want uint64 = 0xa17d018208aba3ad
	var digest uint64
	for n := range log1pArguments() {
		digest = digest*1099511628211 + math.Float64bits(exactmath.Log1p(n))
	}
	if digest != want {
		t.Errorf("digest = %#x, want %#x", digest, want)
	}
}
