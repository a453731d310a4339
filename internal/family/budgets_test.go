package family_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
)

func TestAHugeAnswerIsRefused(t *testing.T) {
	k := &family.Def[int, []string]{Name: "toy.echo", Reference: func(n int) ([]string, error) {
		return slices.Repeat([]string{strings.Repeat("x", 1<<16)}, n), nil
	}}
	out, err := k.Input(family.MaxAnswer >> 16).Eval(family.Reference)
	if string(out) != `{"error":"too_large"}` || !errors.Is(err, kernels.ErrTooLarge) || !strings.Contains(err.Error(), "MaxAnswer") {
		t.Errorf("%.40s, error %v", out, err)
	}
}

func TestAReferenceOutOfStepsBlamesNobody(t *testing.T) {
	outOfSteps := fmt.Errorf("%w: steps", kernels.ErrTooLarge)
	for refusal, declined := range map[error]bool{outOfSteps: true, kernels.ErrTooLarge: false} {
		k := toyKernel(slices.Max)
		k.OutOfSteps, k.Reference = outOfSteps, func(peakIn) (peakOut, error) { return peakOut{}, refusal }
		err := k.Input(peakIn{Loads: []int64{1}}).Judge(family.Judging{Impls: family.FastImpls(false)})
		if err == nil || errors.Is(err, family.ErrDeclined) != declined {
			t.Errorf("the reference refuses with %q, and the verdict is %v", refusal, err)
		}
		recorded := family.Judging{Impls: []family.Impl{family.Reference}, Recorded: []json.RawMessage{[]byte(`{"peak":1}`)}}
		if err := k.Input(peakIn{Loads: []int64{1}}).Judge(recorded); (err == nil) != declined {
			t.Errorf("the reference refuses a recorded case with %q, and the verdict is %v", refusal, err)
		}
	}
}
