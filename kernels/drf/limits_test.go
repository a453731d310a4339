package drf_test

import (
	"fmt"
	"testing"

	"github.com/schedkern/schedkern/internal/family"
	drffamily "github.com/schedkern/schedkern/internal/family/drf"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

// evalBoth gives an input to both versions of the kernel that takes its type.
func evalBoth[In, Out any](t *testing.T, what string, in In, want error) {
	t.Helper()
	for _, kernel := range drffamily.Family.Kernels {
		if def, ok := kernel.(*family.Def[In, Out]); ok {
			for _, impl := range []family.Impl{family.Reference, family.Fast} {
				_, err := def.Input(in).Eval(impl)
				check.Is(t, what+", "+impl.Name, err, want)
			}
			return
		}
	}
	t.Fatalf("no kernel takes a %T", in)
}

// Each case also has a fault that is found after its size, to end it early.
func TestLimitsOnCases(t *testing.T) {
	const rows = drfref.MaxAmounts / kernels.MaxResources
	widest := drfref.Resources(manyResources(kernels.MaxResources))
	for past, want := range []error{kernels.ErrOutOfRange, kernels.ErrTooLarge} {
		for name, in := range map[string]drfref.LedgerIn{
			"nodes":  {Nodes: make([]drfref.Resources, kernels.MaxNodes+past), Jobs: make([]drfref.LedgerJob, 2)},
			"events": {Nodes: []drfref.Resources{widest}, Jobs: make([]drfref.LedgerJob, 2), Events: make([]drfref.Event, rows+past)},
		} {
			evalBoth[drfref.LedgerIn, drfref.LedgerOut](t, fmt.Sprint(past, " past the limit on ", name), in, want)
		}
		in := drfref.VictimsIn{Total: widest, Jobs: make([]drfref.Job, 2), Candidates: make([]drfref.Claim, rows+past)}
		evalBoth[drfref.VictimsIn, drfref.VictimsOut](t, fmt.Sprint(past, " past the limit on candidates"), in, want)
	}
}
