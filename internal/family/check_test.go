package family_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/isa"
)

func TestChecksRunOnEveryFastPathAndNoOther(t *testing.T) {
	toy := toyKernel(slices.Max)
	toy.Checks = []family.Check[peakIn, peakOut]{{Of: "Batch", Run: func(t *family.Trial[peakIn, peakOut], set isa.Set) error {
		if set != isa.Portable {
			return family.ErrSkip
		}
		return fmt.Errorf("it misses the peak of %d", t.Out.Peak)
	}}}
	in := toy.Input(peakIn{Loads: []int64{1, 2}})
	foreign := family.Foreign("other", func(string, []byte) ([]byte, error) { return []byte(`{"peak":2}`), nil })
	if err := in.Judge(family.Judging{Impls: []family.Impl{family.Reference, family.Fast, foreign}}); err != nil {
		t.Error(err)
	}
	var finding *family.Finding
	err := in.Judge(family.Judging{Impls: family.FastImpls(true)})
	if !errors.As(err, &finding) || finding.Impl != "portable" || finding.Detail != "Batch: it misses the peak of 2" {
		t.Errorf("got %v", err)
	}
}

func TestAssumeAndAssertEndOnlyTheirOwnCheck(t *testing.T) {
	type trial = family.Trial[peakIn, peakOut]
	toy := toyKernel(slices.Max)
	toy.Checks = []family.Check[peakIn, peakOut]{
		{Of: "skipped", Run: func(t *trial, _ isa.Set) error {
			t.Assume(false)
			return errors.New("it goes on without its premise")
		}},
		{Of: "stopped", Run: func(t *trial, _ isa.Set) error {
			t.Assume(true)
			t.Require(nil)
			t.Assert(true, "this holds")
			t.Assert(false, "step %d fails", 4)
			return nil
		}},
	}
	var finding *family.Finding
	err := toy.Input(peakIn{Loads: []int64{1}}).Judge(family.Judging{Impls: family.FastImpls(false)})
	if !errors.As(err, &finding) || finding.Detail != "stopped: step 4 fails" {
		t.Errorf("got %v", err)
	}
}
