package familytest

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family"
)

// workloads checks every operation that is timed, and each curve at a small size.
func workloads(t *testing.T, f family.Family) {
	for _, w := range f.Workloads {
		t.Run(w.Name, func(t *testing.T) { operation(t, w.Setup, w.Vector) })
	}
	for _, c := range f.Curves {
		t.Run(c.Name, func(t *testing.T) {
			operation(t, c.At(10), false)
			operation(t, c.At(300), false)
		})
	}
}

func operation(t *testing.T, setup family.Setup, vector bool) {
	for _, impl := range append(family.FastImpls(vector), family.Reference) {
		op, err := setup(impl)
		if err == nil {
			err = op.Check()
		}
		if err != nil {
			t.Fatalf("%s: %v", impl.Name, err)
		}
		if impl.Name != family.Reference.Name && Allocates(op) {
			t.Errorf("%s allocates", impl.Name)
		}
	}
}

// Allocates reports whether an operation allocates once its scratch has grown.
func Allocates(op family.Op) bool {
	// AllocsPerRun rounds down, so each of its runs is several operations.
	return testing.AllocsPerRun(2, func() {
		for range 4 {
			_ = op.Run()
		}
	}) > 0
}
