package bench

import (
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/results"
)

// jsonVersion changes when a key changes its meaning, not when one is added.
const jsonVersion = 1

// A Result is what a run measured.
type Result struct {
	Machine *hwprofile.Profile

	// File holds every sample. Its Write method gives Go's benchmark format.
	File *results.File

	// Refused says, for each case that was not timed, where it is and why.
	Refused []string

	// Complete is false if the run was cut short.
	Complete bool

	wholeAnswers bool // some case was timed by itself, and not as part of a cluster

	// took and onCore add up the samples that allocated nothing. In the others,
	// the collector's threads would count as time on a core.
	took, onCore time.Duration
}

// CoreShare returns the fraction of their time in which the timed loops had a
// core. Well under 1, other processes or a CPU quota stretched the times.
func (r *Result) CoreShare() hwprofile.Fact[float64] {
	if r.took == 0 || r.onCore == 0 {
		return hwprofile.Fact[float64]{}
	}
	return hwprofile.Known(min(float64(r.onCore)/float64(r.took), 1))
}

// busyBelow is the core share under which the text warns.
const busyBelow = 0.9

// header returns the same lines that "go test -bench" prints for this package,
// so that benchstat compares the files of either.
func header(machine *hwprofile.Profile) map[string]string {
	lines := figures.FullHeader(machine)
	lines["pkg"] = reflect.TypeFor[Result]().PkgPath()
	return lines
}

// record adds a series to the result. Like the testing package, it rounds
// allocations down, which hides the few that the runtime makes meanwhile.
func (r *runner) record(name string, s *series) *results.Benchmark {
	b := &results.Benchmark{Name: name + "/impl=" + s.impl, Config: r.header}
	if procs := runtime.GOMAXPROCS(0); procs > 1 {
		b.Suffix = fmt.Sprint("-", procs)
	}
	for _, taken := range s.samples {
		n := uint64(taken.iterations)
		if taken.objects < n {
			r.result.took += taken.took
			r.result.onCore += taken.onCore
		}
		b.Runs = append(b.Runs, results.Run{Iterations: taken.iterations, Values: map[string]float64{
			results.SecPerOp:    rounded(taken.ns()) / 1e9,
			results.BytesPerOp:  float64(taken.bytes / n),
			results.AllocsPerOp: float64(taken.objects / n),
		}})
	}
	r.result.File.Benchmarks = append(r.result.File.Benchmarks, b)
	return b
}

// rounded keeps five digits, which is more than any measurement here has.
func rounded(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 5, 64), 64) // always parses
	return v
}

// WriteText writes the result as tables for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	set := figures.Of(r.File)
	var parts []string
	for _, table := range []figures.Table{set.PathTable(), set.CeilingTable(), set.SpeedTable(), set.HardVariantTable(), set.ReloadTable(), set.ScaleTable()} {
		if len(table.Rows) > 0 {
			parts = append(parts, table.String())
		}
	}
	if lines := summary("Loading included", set.Overall(figures.Reload)) + summary("The call alone", set.Overall(figures.Fast)); lines != "" {
		parts = append(parts, lines)
	}
	if r.wholeAnswers {
		parts = append(parts, "A case is timed as one call that works out every field of its answer, on state that is built.\n"+
			"A built-in workload on the same input may time less than that: \"schedkern list\" says what.\n")
	}
	if share := r.CoreShare(); share.Known && share.Value < busyBelow {
		parts = append(parts, fmt.Sprintf("The machine was busy: the timed loops had a core for only %s of their time.\n"+
			"Times read long, growth steep and shares of the ceilings low; speed-ups suffer less.\n", figures.Percent(100*share.Value)))
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

func summary(title string, o figures.Overall) string {
	if o.Workloads < 2 {
		return ""
	}
	return fmt.Sprintf("%s, %d workloads: %s the reference's speed (geometric mean; %s to %s), %d without allocating.\n",
		title, o.Workloads, figures.Times(o.Mean), figures.Times(o.Least), figures.Times(o.Most), o.FreeOfAllocations)
}

// WriteJSON writes the machine and the tables' figures as one versioned object.
func (r *Result) WriteJSON(w io.Writer) error {
	set := figures.Of(r.File)
	return strictjson.WriteIndented(w, struct {
		Version   int                     `json:"version"`
		Complete  bool                    `json:"complete"`
		CoreShare hwprofile.Fact[float64] `json:"core_share"`
		Go        string                  `json:"go"`
		Machine   *hwprofile.Profile      `json:"machine"`
		Workloads []*figures.Workload     `json:"workloads"`
		Curves    []*figures.Curve        `json:"curves"`
		Refused   []string                `json:"refused"`
	}{jsonVersion, r.Complete, r.CoreShare(), runtime.Version(), r.Machine, set.Workloads, set.Curves, r.Refused})
}
