package drf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

type amounts = map[string]float64

func newPool(total amounts) *drf.Pool { return check.Must(drf.NewPool(total, isa.Best)) }

func manyResources(n int) amounts {
	total := amounts{}
	for r := range n {
		total[fmt.Sprint("r", r)] = 1
	}
	return total
}

func TestNewPoolChecksItsInput(t *testing.T) {
	for name, c := range map[string]struct {
		total amounts
		set   isa.Set
		want  error
	}{
		"no resources":   {},
		"zero and free":  {total: amounts{"cpu": 0, "gpu": math.Inf(1)}},
		"at the limit":   {total: manyResources(kernels.MaxResources)},
		"past the limit": {total: manyResources(kernels.MaxResources + 1), want: kernels.ErrTooLarge},
		"negative":       {total: amounts{"cpu": -math.SmallestNonzeroFloat64}, want: kernels.ErrOutOfRange},
		"NaN":            {total: amounts{"cpu": math.NaN()}, want: kernels.ErrOutOfRange},
		"unknown set":    {set: isa.AVX512 + 1, want: isa.ErrUnavailable},
	} {
		_, err := drf.NewPool(c.total, c.set)
		check.Is(t, name, err, c.want)
	}
}

func TestVector(t *testing.T) {
	pool := newPool(amounts{"a": 1, "B": 1, "memory": 1, "cpu": 1})
	got := check.Must(pool.Vector(amounts{"a": math.MaxFloat64, "memory": 2, "cpu": 1}))
	if want := []float64{1, 2, 0, math.MaxFloat64}; !slices.Equal(got, want) {
		t.Errorf("the vector is %v, want %v", got, want)
	}
	for _, bad := range []amounts{{"b": 1}, {"a": -1}, {"a": math.NaN()}, {"a": math.Inf(1)}} {
		_, err := pool.Vector(bad)
		check.Is(t, fmt.Sprint(bad), err, kernels.ErrOutOfRange)
	}
}

func TestShareOfAnyLength(t *testing.T) {
	pool := newPool(amounts{"a": 10, "b": 10, "c": 10, "d": 10, "e": 10, "f": 0})
	held := []float64{1, 2, 3, 4, 5, 6, 700}
	for n, want := range []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 1, 1} {
		if share, dominant := pool.Share(held[:n:n]); share != want || dominant != min(n, 6)-1 {
			t.Errorf("%d amounts have the share %v in column %d, want %v", n, share, dominant, want)
		}
	}
}

func TestWeightsBelowOneCountAsOne(t *testing.T) {
	pool, held := newPool(amounts{"cpu": 10}), []float64{4}
	for weight, want := range map[int64]int{-3: 0, 0: 0, 1: 0, 2: -1} {
		if got := pool.CompareWeighted(held, weight, held, 1); got != want {
			t.Errorf("a weight of %d against 1 gives %d, want %d", weight, got, want)
		}
	}
}

// Holdings and shares end at unreadable pages, so a path that reaches past either crashes.
func TestAppendSharesHasTheBitsOfShare(t *testing.T) {
	negativeZero := math.Copysign(0, -1)
	total := amounts{"a": 3, "b": 0, "c": 1e-3, "d": math.Inf(1), "e": 7e9, "f": negativeZero, "g": 0.1}
	odd := []float64{negativeZero, -1, math.NaN(), math.Inf(1), math.MaxFloat64, math.SmallestNonzeroFloat64}
	r := rand.New(rand.NewPCG(1, 1))
	for _, set := range isa.Available() {
		pool := check.Must(drf.NewPool(total, set))
		for _, n := range []int{0, 1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 1023, 1024, 1025, 2056} {
			columns, want := make([][]float64, len(total)), []float64{-1}
			for range n {
				held := make([]float64, len(total))
				for c := range held {
					if kind := r.IntN(60); kind < len(odd) {
						held[c] = odd[kind]
					} else if kind < 25 {
						held[c] = r.Float64() * max(total[pool.Name(c)], 1e-4)
					}
					columns[c] = append(columns[c], held[c])
				}
				share, _ := pool.Share(held)
				want = append(want, share)
			}
			for c := range columns {
				columns[c] = guard.Clone(t, columns[c])
			}
			dirty := guard.Clone(t, slices.Repeat([]float64{9}, n+1))
			got := check.Must(pool.AppendShares(append(dirty[:0], -1), columns))
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }) {
				t.Errorf("%s is wrong on %d jobs", set, n)
			}
		}
	}
}

// One job in each vector has fractions a few ulps apart, which its estimates may misorder.
func TestAppendSharesSettlesNearTies(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for round := range 600 {
		scale := []float64{1, 1, 1e9, 0x1p-100, 0x1p99, 0x1p-900, 0x1p900}[round%7]
		total := amounts{"a": (1 + r.Float64()) * scale, "b": (1 + r.Float64()) * scale, "c": (1 + r.Float64()) * scale}
		pool, held, want := newPool(total), make([][]float64, len(total)), []float64{}
		for job := range 256 {
			fraction := (1 + r.Float64()) * []float64{1, 1, 1, 0x1p-1070, 0x1p-1023, 0x1p822, 0x1p823, 0x1p1000}[r.IntN(8)]
			row := make([]float64, len(held))
			for c := range row {
				if job%9 == 0 {
					row[c] = fraction * total[pool.Name(c)] * (1 + float64(r.IntN(3))*0x1p-52)
				}
				held[c] = append(held[c], row[c])
			}
			share, _ := pool.Share(row)
			want = append(want, share)
		}
		for _, set := range isa.Available() {
			if got := check.Must(check.Must(drf.NewPool(total, set)).AppendShares(nil, held)); !slices.Equal(got, want) {
				t.Fatalf("%s is wrong for the totals %v", set, total)
			}
		}
	}
}

func TestAppendSharesRefusesRaggedColumns(t *testing.T) {
	pool := newPool(amounts{"cpu": 1, "memory": 1})
	for _, held := range [][][]float64{nil, {{1}}, {{1}, {1}, {1}}, {{1}, {}}, {{1}, {1, 2}}} {
		got, err := pool.AppendShares([]float64{7}, held)
		if check.Is(t, fmt.Sprint(held), err, kernels.ErrOutOfRange); !slices.Equal(got, []float64{7}) {
			t.Errorf("%v: dst became %v", held, got)
		}
	}
}
