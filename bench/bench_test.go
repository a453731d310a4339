package bench_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/props/catalog"
)

func BenchmarkKernel(b *testing.B) {
	workloads, err := catalog.Workloads("")
	if err != nil {
		b.Fatal(err)
	}
	for _, w := range workloads {
		b.Run("workload="+w.Name, func(b *testing.B) {
			for _, impl := range append([]entry.Impl{entry.Reference}, entry.FastImpls(w.Vector)...) {
				b.Run("impl="+impl.Name, func(b *testing.B) {
					op, err := w.Op(impl)
					if err == nil {
						err = op.Check()
					}
					if err != nil {
						b.Fatal(err)
					}
					b.ReportAllocs()
					for b.Loop() {
						_ = op.Run()
					}
				})
			}
		})
	}
}
