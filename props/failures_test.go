package props_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

type waiting struct {
	Pinned   bool
	Priority int32
}

// twoBugs has a pinned item beat itself, and subtracts priorities.
var twoBugs = props.Comparator[waiting]{Compare: func(a, b waiting) int {
	switch {
	case a.Pinned:
		return -1
	case b.Pinned:
		return 1
	}
	return int(a.Priority - b.Priority)
}}

func inputsOf(failures []*props.Failure) (inputs string) {
	for _, f := range failures {
		inputs += f.Input + "\n"
	}
	return inputs
}

func TestOneFailureOfEachKind(t *testing.T) {
	const law = props.ComparatorAntisymmetric
	dir := t.TempDir()
	for range 2 { // the second run replays them, and finds no more
		result := props.Run(t.Context(), twoBugs, props.Only(law), props.SaveIn(dir))
		inputs := inputsOf(result.Failures(law))
		if files, _ := os.ReadDir(dir); len(files) != 2 || !strings.Contains(inputs, "Pinned: true") || !strings.Contains(inputs, "-2147483648") {
			t.Errorf("%d files, and:\n%v", len(files), result)
		}
		mustSay(t, result, "is also broken in another way")
	}

	// Kinds differ in their words or in the fields that they need, and not in their values.
	for want, check := range map[int]func(waiting) error{
		1: func(w waiting) error { return failIf(w.Priority > 5, "%d is above 5", w.Priority) },
		2: func(w waiting) error { return failIf(w.Priority > 5 || w.Pinned, "wrong") },
		3: func(w waiting) error {
			return cmp.Or(failIf(w.Priority < 0, "negative"), failIf(w.Priority > 99, "large"), failIf(w.Priority == 3, "three"), failIf(w.Priority == 2, "two"))
		},
	} {
		if result := props.Run(t.Context(), props.Custom[waiting]{Laws: map[props.Law]func(waiting) error{mine: check}}); len(result.Failures(mine)) != want {
			t.Errorf("want %d failures:\n%v", want, result)
		}
	}
}

func failIf(bad bool, format string, args ...any) error {
	if bad {
		return fmt.Errorf(format, args...)
	}
	return nil
}

func TestNarrowedWaiverHidesNothingElse(t *testing.T) {
	const law = props.ComparatorAntisymmetric
	only := props.Only(law)
	pinned := props.WaiveIf(law, "pinned", func(w waiting) bool { return w.Pinned })
	huge := props.WaiveIf(law, "huge", func(all []waiting) bool {
		for _, w := range all {
			if w.Priority < -1<<29 || w.Priority > 1<<29 {
				return true
			}
		}
		return false
	})
	result := props.Run(t.Context(), twoBugs, only, pinned)
	if f := result.Failure(law); statusOf(result, law) != props.Broken || f.Waiver != "" || strings.Contains(f.Input, "Pinned: true") {
		t.Errorf("with one of two bugs waived:\n%v", result)
	}
	mustPass(t, twoBugs, only, pinned, huge, props.Cases(2000))
	mustSay(t, props.Run(t.Context(), twoBugs, only, pinned, huge, props.WaiveIf(law, "none", func(waiting) bool { return false })), "is waived (none), but it held")
	mustSay(t, props.Run(t.Context(), twoBugs, only, props.WaiveIf(law, "text", func(string) bool { return true })), "takes a string, but this suite's inputs are")
}

func TestFieldsThatNeverVaryAreNamed(t *testing.T) {
	type job struct {
		Name     string
		Priority int32
		Done     chan struct{}
		OnStart  func()
		Owner    fmt.Stringer
	}
	byName := props.Comparator[job]{Compare: func(a, b job) int { return cmp.Compare(a.Name, b.Name) }}
	result := props.Run(t.Context(), byName, props.Cases(200), props.Ignore("Done"))
	if want := "never varied, so not tested: job.OnStart, job.Owner\n"; !result.OK() || !strings.Contains(result.String(), want) {
		t.Errorf("want a pass that says %q, got:\n%v", want, result)
	}
	byName.Gen = draw.Fill[job](draw.Leave("Priority"))
	mustSay(t, props.Run(t.Context(), byName, props.Cases(200)), "nothing but names varied")
	mustPass(t, byName, props.Ignore("Priority", "Done", "OnStart", "Owner"))
	mustPass(t, props.Comparator[string]{Compare: strings.Compare})
}

func TestManyDeepConstantFieldsAreCounted(t *testing.T) {
	type hooks struct {
		Order               int
		A, B, C, D, E, F, G func()
	}
	type job struct {
		Spec   struct{ Start, Stop hooks }
		OnDone func()
	}
	result := props.Run(t.Context(), props.Copy[job]{Clone: func(j job) job { return j }}, props.Cases(50))
	want := "not tested: job.OnDone, 7 fields below job.Spec.Start, 7 fields below job.Spec.Stop\n"
	if len(result.NeverVaried) != 15 || !strings.Contains(result.String(), want) {
		t.Errorf("want %q, got %d fields and:\n%v", want, len(result.NeverVaried), result)
	}
}

func TestLargeSharedFieldIsNotEntered(t *testing.T) {
	type buffer struct{ Slots []int }
	type job struct {
		Priority int32
		Log      *buffer
	}
	shared := &buffer{make([]int, 200_000)}
	suite := props.Comparator[job]{
		Gen:     func(s *draw.Source) job { return job{int32(s.Int(-1<<31, 1<<31-1)), shared} },
		Compare: func(a, b job) int { return int(a.Priority-b.Priority) + a.Log.Slots[0] },
	}
	mustSay(t, props.Run(t.Context(), suite), "Log.Slots")

	dir := t.TempDir()
	result := props.Run(t.Context(), suite, props.Ignore("Log"), props.SaveIn(dir))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Size() > 1000 {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}
	if len(files) == 0 || len(result.String()) > 2000 {
		t.Errorf("%d files, and:\n%.3000v", len(files), result)
	}

	// The replay borrows the buffer from the new generator.
	suite.Gen = func(s *draw.Source) job { return job{int32(s.Int(0, 9)), shared} }
	result = props.Run(t.Context(), suite, props.Ignore("Log"), props.SaveIn(dir))
	if result.Failure(props.ComparatorAntisymmetric) == nil || result.Failure(props.CallNoPanic) != nil {
		t.Error(result)
	}
}

func TestValueThatHoldsItself(t *testing.T) {
	type pod struct {
		P    int
		Gang []pod
	}
	mustPass(t, props.Comparator[pod]{Compare: func(a, b pod) int { return cmp.Compare(a.P, b.P) }, Gen: func(s *draw.Source) pod {
		gang := []pod{{P: s.Int(0, 9)}}
		gang[0].Gang = gang
		return gang[0]
	}})
}

func TestMessagesNameTheCause(t *testing.T) {
	mustSay(t, props.Run(t.Context(), props.Agreement[int, any]{
		Reference: func(int) (any, error) { return int64(0), nil },
		Candidate: func(int) (any, error) { return 0, nil },
	}), "int64(0) in the reference, and int(0) in the candidate")

	t.Setenv("SCHEDKERN_CASES", "1e5")
	fake := &fakeTest{TB: t, name: "TestA"}
	if props.Test(fake, sound); !strings.Contains(fake.errors, `SCHEDKERN_CASES is "1e5"`) {
		t.Error(fake.errors)
	}
}
