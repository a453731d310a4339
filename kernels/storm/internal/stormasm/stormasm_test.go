package stormasm

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

// eachSize runs a test on every set, at each length around a few vectors.
func eachSize(t *testing.T, test func(t *testing.T, set isa.Set, n int, r *rand.Rand)) {
	for _, set := range isa.Available() {
		t.Run(set.String(), func(t *testing.T) {
			for n := 1; n <= 4*Lanes+1; n++ {
				test(t, set, n, rand.New(rand.NewPCG(uint64(n), 0)))
			}
		})
	}
}

// guarded returns n values that end at an unreadable page.
func guarded[T guard.Scalar](t *testing.T, n int, value func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = value()
	}
	return guard.Clone(t, values)
}

func TestSumAndWeigh(t *testing.T) {
	eachSize(t, func(t *testing.T, set isa.Set, n int, r *rand.Rand) {
		const width = 2 * Lanes
		cells, sums := guarded(t, n*width, r.Float64)[Lanes:], guarded(t, n, r.Float64)
		w := Quad{0.1, -0.3, 0.7, 1.1}
		wantSums, wantTotal, total := slices.Clone(sums), Quad{}, w
		for i := range n {
			var products Quad
			for column, x := range cells[i*width:][:Lanes] {
				wantTotal[column] += x
				products[column] = float64(x * w[column])
			}
			wantSums[i] += (products[0] + products[1]) + (products[2] + products[3])
		}
		if Sum(set, &total, cells, width, n); total != wantTotal {
			t.Errorf("%d rows sum to %v, want %v", n, total, wantTotal)
		}
		if Weigh(set, sums, cells, width, &w); !slices.Equal(sums, wantSums) {
			t.Errorf("%d rows weigh %v, want %v", n, sums, wantSums)
		}
	})
}

func TestExtremesAndBuckets(t *testing.T) {
	eachSize(t, func(t *testing.T, set isa.Set, n int, r *rand.Rand) {
		for range 8 {
			estimates, buckets := guarded(t, n, r.Float64), guarded(t, n, r.Uint64)
			existing := guarded(t, n, func() int64 { return r.Int64N(5) << (40 * r.IntN(2)) })
			least, greatest := Extremes(set, estimates)
			if least != slices.Min(estimates) || greatest != slices.Max(estimates) {
				t.Errorf("the extremes of %v are %v and %v", estimates, least, greatest)
			}
			AssignBuckets(set, buckets, estimates, existing, Bucketing{MostHeld: 3, PerCount: 2000, Greatest: greatest, PerUnit: 1000})
			for i, bucket := range buckets {
				var want uint64
				if existing[i] <= 3 {
					want = uint64(3-existing[i])*2000 + 2 + uint64((greatest-estimates[i])*1000)
				}
				if bucket != want {
					t.Errorf("object %d of %d has bucket %d, want %d", i, n, bucket, want)
				}
			}
		}
	})
}

func TestUnpackStopsAtACloseItem(t *testing.T) {
	eachSize(t, func(t *testing.T, set isa.Set, n int, r *rand.Rand) {
		for want := range n + 1 {
			if want == n-1 {
				continue // the last item has no next
			}
			objects, items, order := guarded(t, n, r.Int), guarded(t, n, r.Uint64), r.Perm(n)
			bucket := uint64(0)
			for i, object := range order {
				if items[i] = Item(bucket, object); i == want {
					bucket += r.Uint64N(2)
				} else {
					bucket += 2
				}
			}
			if done := Unpack(set, objects, items); done != want || !slices.Equal(objects[:done], order[:done]) {
				t.Errorf("%x unpack to %v, %d of them done; want %d", items, objects, done, want)
			}
		}
	})
}
