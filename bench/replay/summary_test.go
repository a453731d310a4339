package replay_test

import (
	"math"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
)

// On list a, "mine" leads by 1, 2 and 3 points, however far apart the seeds are.
// List b lacks its last experiment, as after an interrupt.
func TestDifferencesArePaired(t *testing.T) {
	results := replay.Result{GPUs: 1}
	add := func(list, policy string, refused int, allocated ...int64) {
		for seed, milli := range allocated {
			results.Experiments = append(results.Experiments,
				replay.Experiment{Workload: list, Policy: policy, Seed: int64(seed), Allocated: milli, Refused: refused, RefusedFitting: refused / 4})
		}
	}
	add("a", "06-FGD", 0, 100, 500, 900)
	add("a", "mine", 40, 110, 520, 930)
	add("b", "06-FGD", 0, 100, 500, 900)
	add("b", "mine", 80, 130, 520)

	const margin = 2.484138 // t(0.975, 2) / √3
	if got := results.Summaries()[1].AgainstFGDInterval; math.Abs(got.Low-(2-margin)) > 1e-6 || math.Abs(got.High-(2+margin)) > 1e-6 {
		t.Errorf("the interval is %+v", got)
	}
	var text strings.Builder
	if err := results.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"40 10 +2.00 [-0.48, +4.48]", "Mean of the 2 pod lists", "60 15 +2.00 [+2.00, +2.00]"} {
		if !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("the table lacks %q:\n%s", want, &text)
		}
	}
}
