package figures_test

import (
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/results"
)

func read(text string) *figures.Set {
	f, err := results.Read("test", strings.NewReader(text))
	if err != nil {
		log.Fatal(err)
	}
	return figures.Of(f)
}

func Example() {
	set := read(`l1d-bytes: 32768
l2-bytes: 1048576
BenchmarkKernel/workload=shares/impl=reference 1 1200000 ns/op 7 allocs/op
BenchmarkKernel/workload=shares/impl=fast 1 900 ns/op 0 allocs/op 1.5 cycles/elem 40000 data-B 80 division-% 30 bandwidth-%
BenchmarkKernel/workload=shares/impl=fast 1 1000 ns/op 0 allocs/op
BenchmarkKernel/workload=shares/impl=fast 1 5000 ns/op 0 allocs/op
BenchmarkKernel/workload=shares/impl=portable 1 4000 ns/op
BenchmarkKernel/workload=shares/impl=avx2 1 999.6 ns/op
BenchmarkKernel/workload=lonely/impl=fast 1 2.5 ns/op
`)
	fmt.Printf("%v%v%v", set.SpeedTable(), set.PathTable(), set.CeilingTable())
	// Output:
	// Workloads     fast  spread  reference  speed-up  allocs/op
	// ---------  -------  ------  ---------  --------  ---------
	// shares     1.00 µs    ±10%    1.20 ms    1,200×          0
	// lonely     2.50 ns       -          -         -          -
	// Instruction sets  portable     avx2  fast over portable
	// ----------------  --------  -------  ------------------
	// shares             4.00 µs  1.00 µs               4.00×
	// Batch kernels  cycles/element      data  fits   ceiling  reached
	// -------------  --------------  --------  ----  --------  -------
	// shares                   1.50  39.1 KiB    L2  division      80%
}

func TestOverallIsGeometric(t *testing.T) {
	o := read(`
BenchmarkKernel/workload=a/impl=reference 1 4 ns/op
BenchmarkKernel/workload=a/impl=fast 1 2 ns/op 0 allocs/op
BenchmarkKernel/workload=b/impl=reference 1 100 ns/op
BenchmarkKernel/workload=b/impl=fast 1 2 ns/op
BenchmarkKernel/workload=c/impl=fast 1 2 ns/op 0 allocs/op
`).Overall(figures.Fast)
	if got, want := fmt.Sprintf("%d %.3g %.3g %.3g %d", o.Workloads, o.Mean, o.Least, o.Most, o.FreeOfAllocations), "2 10 2 50 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoBenchmarkIsDropped(t *testing.T) {
	set := read(`
pkg: one
BenchmarkKernel/workload=a/impl=fast 1 2 ns/op
BenchmarkKernel/workload=a/size=1/impl=fast 1 2 ns/op
BenchmarkKernel/workload=b/impl=fast 1 2 widgets
BenchmarkScale/curve=c/n=many/impl=fast 1 2 ns/op
BenchmarkSort 1 2 ns/op
pkg: two
BenchmarkKernel/workload=a/impl=fast 1 2 ns/op
`)
	if len(set.Workloads) != 1 || len(set.Curves) != 0 || len(set.Others) != 5 {
		t.Errorf("%d workloads, %d curves and %d others", len(set.Workloads), len(set.Curves), len(set.Others))
	}
}

func curveOf(ns func(n float64) float64, sizes ...int) *figures.Curve {
	var text strings.Builder
	for _, n := range sizes {
		fmt.Fprintf(&text, "%s/impl=fast 1 %f ns/op %d data-B\n", figures.PointName("c", "jobs", "n", n), ns(float64(n)), 8*n)
	}
	return read(text.String()).Curves[0]
}

func TestFitNamesTheLaw(t *testing.T) {
	for want, law := range map[string]func(float64) float64{
		"1":       func(float64) float64 { return 30 },
		"log n":   func(n float64) float64 { return 9 * math.Log2(n) },
		"n":       func(n float64) float64 { return 200 + 3*n },
		"n log n": func(n float64) float64 { return 200 + n*math.Log2(n) },
		"n^2":     func(n float64) float64 { return 200 + n*n/50 },
	} {
		c := curveOf(law, 100_000, 10, 100, 1000, 10_000)
		if c.Time.Growth != want || c.Memory.Power() != "n^1.00" {
			t.Errorf("%s fits as %+v, with memory %+v", want, c.Time, c.Memory)
		}
	}
	if c := curveOf(math.Sqrt, 10, 100, 1000, 10_000); c.Time != nil {
		t.Errorf("two large sizes give the fit %+v", c.Time)
	}
}

func TestOutgrows(t *testing.T) {
	c := curveOf(math.Sqrt, 10, 100, 1000)
	for capacity, want := range map[hwprofile.Bytes]float64{79: 0, 80: 10, 4000: 500, 8000: 0} {
		if n, ok := c.Outgrows(capacity); n != want || ok != (want > 0) {
			t.Errorf("%v: outgrown at %v, %v; want %v", capacity, n, ok, want)
		}
	}
}

func TestLostCardDoesNotBlankTheHeader(t *testing.T) {
	p := hwprofile.Profile{GPUs: []hwprofile.GPU{{Lost: true}, {Index: 1, Model: hwprofile.Known("Tesla T4")}}}
	if got := figures.Header(&p)["gpus"]; got != "2 x Tesla T4" {
		t.Error(got)
	}
}
