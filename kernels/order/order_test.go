package order_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/order"
)

func TestKeysOrderAsTheirNumbers(t *testing.T) {
	tiny := math.SmallestNonzeroFloat64
	floats := []float64{math.Inf(-1), -math.MaxFloat64, -1, -tiny, math.Copysign(0, -1), 0, tiny, 1, math.MaxFloat64, math.Inf(1)}
	checkKeys(t, floats, order.FloatKey)
	checkKeys(t, []int64{math.MinInt64, -1, 0, 1, math.MaxInt64}, order.IntKey)
}

func checkKeys[T cmp.Ordered](t *testing.T, values []T, key func(T) uint64) {
	t.Helper()
	for _, a := range values {
		for _, b := range values {
			if got, want := cmp.Compare(key(a), key(b)), cmp.Compare(a, b); got != want {
				t.Errorf("keys of %v and %v compare as %d, want %d", a, b, got, want)
			}
		}
	}
}

var shapes = []struct {
	name string
	key  func(r *rand.Rand, i int) uint64
}{
	{"uniform", func(r *rand.Rand, _ int) uint64 { return r.Uint64() }},
	{"shares", func(r *rand.Rand, _ int) uint64 { return order.FloatKey(float64(r.IntN(1000)) / 997) }},
	{"skewed", func(r *rand.Rand, _ int) uint64 { return r.Uint64() >> r.IntN(64) }},
	{"powers", func(r *rand.Rand, _ int) uint64 { return 1 << r.IntN(64) }},
	{"ends", func(r *rand.Rand, _ int) uint64 { return r.Uint64N(4) - 2 }},
	{"idle", func(r *rand.Rand, _ int) uint64 { return math.Float64bits(float64(r.IntN(50)/10) / 7) }},
	{"16 values", func(r *rand.Rand, _ int) uint64 { return ^r.Uint64N(16) }},
	{"17 values", func(r *rand.Rand, _ int) uint64 { return r.Uint64N(17) }},
	{"equal", func(*rand.Rand, int) uint64 { return 7 }},
	{"ascending", func(_ *rand.Rand, i int) uint64 { return uint64(i) }},
	{"descending", func(_ *rand.Rand, i int) uint64 { return ^uint64(i) }},
}

func makeKeys(r *rand.Rand, n int, key func(*rand.Rand, int) uint64) []uint64 {
	keys := make([]uint64, n)
	for i := range keys {
		keys[i] = key(r, i)
	}
	return keys
}

func stablySorted(indices []int, keys []uint64) []int {
	return slices.SortedStableFunc(slices.Values(indices), func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
}

func TestSorterAgreesWithStableSort(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var s order.Sorter
	for _, shape := range shapes {
		for _, n := range []int{0, 1, 2, 23, 24, 25, 31, 32, 33, 255, 256, 1000, 20000, 3} {
			keys := makeKeys(r, n, shape.key)
			all := r.Perm(n)
			some := slices.Clone(all[:n-n/8])
			slices.Sort(all)

			want := append([]int{-1}, stablySorted(all, keys)...)
			if got := s.AppendSorted([]int{-1}, keys); !slices.Equal(got, want) {
				t.Errorf("AppendSorted is wrong on %d %s keys", n, shape.name)
			}
			want = stablySorted(some, keys)
			if s.Sort(some, keys); !slices.Equal(some, want) {
				t.Errorf("Sort is wrong on %d %s keys", n, shape.name)
			}
		}
	}
}

func TestSorterAllocatesByLengthAlone(t *testing.T) {
	const n = 5000
	r := rand.New(rand.NewPCG(2, 2))
	for _, shape := range shapes {
		// Each run has a sorter that has seen only equal keys. There are several
		// runs, so that a stray allocation by the runtime rounds down to none.
		const runs = 5
		sorters, dst := make([]order.Sorter, runs+1), make([]int, 0, n)
		for i := range sorters {
			sorters[i].AppendSorted(dst, make([]uint64, n))
		}
		keys := makeKeys(r, n, shape.key)
		allocs := testing.AllocsPerRun(runs, func() {
			sorters[0].AppendSorted(dst, keys)
			sorters = sorters[1:]
		})
		if allocs != 0 {
			t.Errorf("%s keys: %v allocations", shape.name, allocs)
		}
	}
}

func TestHeapAgreesWithAScan(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var h order.Heap
	for _, n := range []int{1, 2, 70, 7} {
		h.Reset(n)
		members := map[int]uint64{}
		for step := range 5000 {
			switch index := r.IntN(n); r.IntN(6) {
			case 0:
				index = max(h.Min(), 0)
				fallthrough
			case 1:
				h.Remove(index)
				delete(members, index)
			default:
				members[index] = r.Uint64N(20)
				h.Set(index, members[index])
			}
			want := -1
			for index := range n {
				if key, ok := members[index]; ok && (want < 0 || key < members[want]) {
					want = index
				}
			}
			if h.Min() != want || h.Len() != len(members) {
				t.Fatalf("n = %d, step %d: least of %d is %d, want %d of %d", n, step, h.Len(), h.Min(), want, len(members))
			}
		}
	}
}

func BenchmarkSorter(b *testing.B) {
	for _, shape := range shapes[:3] {
		for _, n := range []int{10, 100, 1000, 10_000, 1_000_000} {
			b.Run(fmt.Sprintf("keys=%s/n=%d", shape.name, n), func(b *testing.B) {
				// Many lists in turn, so that the branch predictor cannot learn one.
				lists := max(200_000/n, 1)
				keys := makeKeys(rand.New(rand.NewPCG(4, 4)), lists*n, shape.key)
				var s order.Sorter
				dst := s.AppendSorted(nil, keys[:n])
				for i := 0; b.Loop(); i++ {
					dst = s.AppendSorted(dst[:0], keys[i%lists*n:][:n])
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/item")
			})
		}
	}
}
