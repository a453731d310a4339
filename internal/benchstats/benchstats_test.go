package benchstats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPairedMatchesTheTable(t *testing.T) {
	// The mean is 0.3 and the error sqrt(0.005); t for 4 degrees at 97.5% is 2.7764.
	got := Paired([]float64{0.1, 0.2, 0.3, 0.4, 0.5}).Bounds(0.05)
	margin := 2.7764 * math.Sqrt(0.005)
	for _, pair := range [][2]float64{{got.Ratio, 0.3}, {got.Low, 0.3 - margin}, {got.High, 0.3 + margin}} {
		if math.Abs(math.Log(pair[0])-pair[1]) > 1e-4 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestUnpairedMissesAsOftenAsPromised(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int, center, spread float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = center * math.Exp(spread*random.NormFloat64())
		}
		return values
	}
	const trials = 4000
	misses := 0
	for range trials {
		if b := Unpaired(draw(10, 50, 0.02), draw(14, 60, 0.08)).Bounds(0.05); b.Low > 1.2 || b.High < 1.2 {
			misses++
		}
	}
	if rate := float64(misses) / trials; rate < 0.035 || rate > 0.065 {
		t.Errorf("a 95%% interval missed the ratio in %.1f%% of trials", 100*rate)
	}
}

func TestShortfall(t *testing.T) {
	e := Estimate{mean: 0, stdErr: 0.1, freedom: 1000} // a margin of 0.196
	for margin, want := range map[float64]float64{0.17: 1.5, 0.1: 5, 0.02: 100, 0.019: 0} {
		if got := e.Shortfall(0.05, 0.25, func(b Bounds) bool { return math.Log(b.High) < margin }); got != want {
			t.Errorf("a margin of %v needs %v times the data, want %v", margin, got, want)
		}
	}
	if got := e.Shortfall(0.05, 0.1, func(Bounds) bool { return false }); got != 20 {
		t.Errorf("a vague ratio needs %v times the data to be sharp, want 20", got)
	}
}

func TestGrew(t *testing.T) {
	for _, tc := range []struct {
		name          string
		before, after []float64
		want          bool
	}{
		{"one run", []float64{0}, []float64{1}, true},
		{"equal", []float64{3, 3}, []float64{3, 3}, false},
		{"fewer", []float64{3, 3}, []float64{2, 2}, false},
		{"not reported", nil, []float64{2}, false},
		{"flickering", []float64{9, 10, 9, 9, 10}, []float64{10, 9, 10, 10, 10}, false},
		{"apart by luck", []float64{100, 102, 101}, []float64{103, 105, 104}, false},
		{"varying but far apart", []float64{100, 102, 101}, []float64{200, 203, 201}, true},
		{"new and varying", []float64{0, 0, 0, 0, 0}, []float64{40, 55, 90, 61, 47}, true},
		{"one stray run", []float64{0, 0, 0, 0, 0, 0, 0, 0, 0, 5}, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, true},
	} {
		if got := Grew(tc.before, tc.after, Alpha); got != tc.want {
			t.Errorf("%s: got %v", tc.name, got)
		}
	}
}
