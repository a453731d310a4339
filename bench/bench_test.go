package bench

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/internal/present/figures"
)

// BenchmarkKernel times the operations of [Workloads] with the testing package.
// Each is set up inside its own sub-benchmark, so that picking one is cheap.
func BenchmarkKernel(b *testing.B) {
	workloads, err := catalog.Workloads("")
	if err != nil {
		b.Fatal(err)
	}
	machine := figures.Header(hwprofile.Detect())
	for _, key := range slices.Sorted(maps.Keys(machine)) {
		fmt.Printf("%s: %s\n", key, machine[key])
	}
	for _, w := range workloads {
		b.Run("workload="+w.Name, func(b *testing.B) {
			for _, impl := range w.Impls() {
				b.Run("impl="+impl.Name, func(b *testing.B) {
					s, err := prepare(w.Name, w.Setup, impl)
					if err != nil {
						b.Fatal(err)
					}
					b.ReportAllocs()
					run := s.run
					for b.Loop() {
						if err := run(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		})
	}
}
