package suitetest

import (
	"flag"
	"testing"

	"github.com/schedkern/schedkern/props"
)

// Benchmark runs a suite's benchmark for 20 iterations, and reports whether it passed.
func Benchmark(t *testing.T, suite props.Suite, options ...props.Option) (result testing.BenchmarkResult, ok bool) {
	t.Helper()
	benchtime := flag.Lookup("test.benchtime").Value
	defer func(old string) { _ = benchtime.Set(old) }(benchtime.String()) // it was valid before
	if err := benchtime.Set("20x"); err != nil {
		t.Fatal(err)
	}
	result = testing.Benchmark(func(b *testing.B) {
		props.Benchmark(b, suite, options...)
		ok = !b.Failed()
	})
	return result, ok
}
