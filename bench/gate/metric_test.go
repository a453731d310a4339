package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/internal/testenv/gittest"
	"github.com/schedkern/schedkern/results"
)

func TestOwnMetrics(t *testing.T) {
	const source = `package p
import ("fmt"; "testing")
func BenchmarkTimed(b *testing.B) {
	fmt.Println("Unit pods/s better=higher")
	b.ReportMetric(1000, "ns/op"); b.ReportMetric(%[2]d, "pending"); b.ReportMetric(7, "hits")
}
func BenchmarkUntimed(b *testing.B) { b.ReportMetric(0, "ns/op"); b.ReportMetric(%[1]d, "pods/s") }`
	repo := gittest.New(t, map[string]string{"go.mod": goMod, "p_test.go": fmt.Sprintf(source, 1000, 0)})
	repo.Write(map[string]string{"p_test.go": fmt.Sprintf(source, 100, 2)})
	opts := quick(repo.Dir)
	opts.Policy.Metrics = "pending=lower"
	got, err := gate.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	samples, err := results.Compare(got.Base, got.Work, opts.Policy)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []*results.Comparison{got.Comparison, samples} {
		lines := append(verdicts(c), strings.Join(c.Unjudged, " "))
		for _, m := range c.Metrics {
			lines = append(lines, fmt.Sprint(m.Unit, " ", m.Verdict, " ", *m.Old, " ", *m.New, " ", m.Ratio != nil && m.Ratio.High < 0.11))
		}
		want := []string{
			"example.com/m BenchmarkTimed slower false", "example.com/m BenchmarkUntimed slower false",
			"hits", "pending slower 0 2 false", "pods/s slower 1000 100 true",
		}
		if diff := cmp.Diff(want, lines); diff != "" {
			t.Error(diff)
		}
	}
}
