package exactmath

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExpAtTheEdges(t *testing.T) {
	for _, c := range []struct{ x, want float64 }{
		{0, 1},
		{1, math.E},
		{0x1p-52, 1 + 0x1p-52},
		{710, math.Inf(1)},
		{math.Inf(1), math.Inf(1)},
		{-745, math.SmallestNonzeroFloat64},
		{-747, 0},
		{math.Inf(-1), 0},
	} {
		if got := Exp(c.x); got != c.want {
			t.Errorf("Exp(%v) = %v, want %v", c.x, got, c.want)
		}
	}
	if got := Exp(math.NaN()); !math.IsNaN(got) {
		t.Errorf("Exp(NaN) = %v", got)
	}
}

// The digest was taken from math.Exp on amd64 with FMA.
func TestExpHasTheSameBitsEverywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var digest uint64
	for range 100_000 {
		x := math.Ldexp(float64(random.Int64()>>10-1<<52), -43-random.IntN(60))
		got, near := Exp(x), math.Exp(x)
		if math.Abs(got-near) > 0x1p-50*near {
			t.Fatalf("Exp(%v) = %v, far from %v", x, got, near)
		}
		digest = digest*1099511628211 + math.Float64bits(got)
	}
	if want := uint64(0x92c773c05ca4b8bd); digest != want {
		t.Errorf("digest = %#x, want %#x", digest, want)
	}
}
