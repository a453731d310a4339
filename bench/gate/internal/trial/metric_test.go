package trial

import (
	"testing"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
	"github.com/schedkern/schedkern/results"
)

func TestThroughputWithNoTime(t *testing.T) {
	// In a run of one iteration, the one-off cost would hide any change.
	small := model{throughput: true, seconds: 1e-6, oneOff: 1e-4, layoutNoise: 0.02, runNoise: 0.02}
	slower := small
	slower.seconds *= 1.1
	// A whole scheduler does its work once, whatever b.N is.
	scheduler := func(cores int) model {
		return model{throughput: true, concurrent: true, setUp: time.Second, extra: func(r testbin.Request, _ int) float64 {
			return 1 / float64(min(max(r.Procs, 1), cores))
		}}
	}
	for _, tc := range []struct {
		name          string
		before, after model
		want          results.Verdict
	}{
		{"equal", small, small, results.Same},
		{"10% slower", small, slower, results.Slower},
		{"10% faster", slower, small, results.Faster},
		{"no longer parallel", scheduler(2), scheduler(1), results.Slower},
	} {
		if got := run(t, settings(1), tc.before, tc.after).Metrics["pods/s"]; got.Verdict != tc.want {
			t.Errorf("%s: %s, %+v", tc.name, got.Verdict, got.Time)
		}
	}
}
