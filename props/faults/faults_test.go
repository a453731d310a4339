package faults_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/faults"
)

// firstCatch tries a short run first. That is the start of the full one, and is usually enough.
func firstCatch(t *testing.T, f faults.Fault, law props.Law, seed uint64) *props.Failure {
	t.Helper()
	options := append([]props.Option{props.Only(law), props.Seed(seed)}, f.Options...)
	for _, cases := range []int{20, 200} {
		if failure := props.Run(t.Context(), f.Faulty, append(options, props.Cases(cases))...).Failure(law); failure != nil {
			return failure
		}
	}
	return props.Run(t.Context(), f.Faulty, options...).Failure(law)
}

func TestEveryFaultIsCaughtAndShrunk(t *testing.T) {
	if n := len(faults.All()); n != 40 {
		t.Errorf("there are %d faults", n)
	}
	for _, f := range faults.All() {
		largest := 16 // three queues, each an item with three numbers, and a little more
		if f.Name == "cousins-cycle" {
			largest = 24 // three queues and their parents, and the jobs and pods that give them shares
		}
		for _, law := range f.Laws {
			for seed := uint64(1); seed <= 20; seed++ {
				if failure := firstCatch(t, f, law, seed); failure == nil || failure.Size > largest {
					t.Errorf("%s, %s, seed %d: %+v", f.Name, law, seed, failure)
				}
			}
		}
	}
}

func TestTwinsPass(t *testing.T) {
	for _, f := range faults.All() {
		if result := props.Run(t.Context(), f.Mended, append([]props.Option{props.Claim(f.Claims...)}, f.Options...)...); !result.OK() {
			t.Errorf("%s:\n%v", f.Name, result)
		}
	}
}

func TestMeasureCountsMissesAndFalseAlarms(t *testing.T) {
	f := faults.All()[1]
	if m, err := f.Measure(t.Context(), 2, 1); err != nil || !m.OK() || m.Caught != 2 || m.Cases == 0 || m.Size == 0 {
		t.Errorf("%+v, %v", m, err)
	}
	f.Faulty, f.Mended = f.Mended, f.Faulty
	if m, err := f.Measure(t.Context(), 1, 2); err != nil || m.OK() || m.Caught != 0 || m.FalseAlarms != 2 {
		t.Errorf("with the twins swapped: %+v, %v", m, err)
	}
}

func TestTrivialFailureHidesNoSeriousOne(t *testing.T) {
	all := faults.All()
	f := all[slices.IndexFunc(all, func(f faults.Fault) bool { return f.Name == "daemon-over-evicts" })]
	for seed := uint64(1); seed <= 20; seed++ {
		result := props.Run(t.Context(), f.Faulty, props.Only(props.VictimsMinimal), props.Seed(seed))
		if !slices.ContainsFunc(result.Failures(props.VictimsMinimal), func(f *props.Failure) bool { return !strings.Contains(f.Detail, "nobody need be evicted") }) {
			t.Errorf("seed %d:\n%v", seed, result)
		}
	}
}
