package yarn

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/schedkern/schedkern/kernels"
)

var weighted = Policy{SizeBasedWeight: true}

func TestCheck(t *testing.T) {
	for app, want := range map[App]error{
		{}:                                    nil,
		{Used: math.MaxInt64 - 1, Pending: 1}: nil,
		{Seq: math.MaxInt32, Start: math.MinInt64, Cluster: -1}: nil,
		{Used: -1, Pending: 1}:            kernels.ErrOutOfRange,
		{Used: 1, Pending: -1}:            kernels.ErrOutOfRange,
		{Used: math.MaxInt64, Pending: 1}: kernels.ErrOutOfRange,
		{Seq: -1}:                         kernels.ErrOutOfRange,
		{Seq: math.MaxInt32 + 1}:          kernels.ErrOutOfRange,
	} {
		if err := app.Check(); !errors.Is(err, want) {
			t.Errorf("%+v: error %v, want %v", app, err, want)
		}
	}
}

// Both shortcuts, in Compare and in lowerBound, stand on this bound.
func TestRoughWeightStaysWithinItsBound(t *testing.T) {
	const margin = 0.0008
	random := rand.New(rand.NewPCG(1, 1))
	for n := range int64(1 << 16) {
		for _, demand := range []int64{n, math.MaxInt64 - n, random.Int64() >> (n % 48)} {
			excess := float64(roughWeight(memory{pending: demand}))/unitWeight - math.Log2(float64(demand)+1)
			if excess < margin || excess > float64(roughWeightExcess)/unitWeight-margin {
				t.Fatalf("demand %d: too high by %v", demand, excess)
			}
		}
	}
}

func TestRoughProductsDoNotOverflow(t *testing.T) {
	for shift := range 63 {
		less, more := &App{Pending: math.MaxInt64}, &App{Used: math.MaxInt64 >> shift}
		if weighted.Compare(less, more) != -1 || weighted.Compare(more, less) != 1 {
			t.Errorf("using %d does not come after using nothing", more.Used)
		}
	}
}

func TestEstimateNeverOverrulesCloseShares(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100_000 {
		size := int64(2) << random.IntN(60)
		a := &App{Used: random.Int64N(size), Pending: random.Int64N(size)}
		demand := random.Int64N(2 * size)
		used := weighted.Share(a) * math.Log2(float64(demand)+1) * (0.98 + 0.04*random.Float64())
		b := &App{Used: min(int64(min(used, 0x1p62)), demand)}
		b.Pending = demand - b.Used
		if got, want := weighted.Compare(a, b), weighted.compareExactly(a, b); got != want {
			t.Fatalf("Compare(%+v, %+v) = %d, want %d", a, b, got, want)
		}
	}
}
