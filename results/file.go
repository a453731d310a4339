// Package results reads files in Go's benchmark format and compares them.
//
// [ReadFile] takes the output of "go test -bench" as people keep it. [Compare]
// turns two such files into a [Comparison]: a [Verdict] for each benchmark,
// with a ratio and its interval, as text, Markdown or JSON. The benchmark gate
// reports through the same type.
//
// Values of this package may be shared by goroutines that only read them.
package results

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/schedkern/schedkern/internal/benchstats"
)

// The units of the testing package's own measurements. Reading converts all
// units to base units: ns/op to sec/op, MB/s to B/s.
const (
	SecPerOp    = "sec/op"
	BytesPerOp  = "B/op"
	AllocsPerOp = "allocs/op"
)

// A File holds the results of one benchmark file.
type File struct {
	Name       string
	Benchmarks []*Benchmark // in order of first appearance
	// Warnings say, for people, where the file mixes results that may not belong together.
	Warnings []string
}

// A Benchmark holds all runs of one benchmark.
type Benchmark struct {
	// Name is the name as printed, such as "BenchmarkSort/size=10", less Suffix.
	Name string
	// Suffix is the GOMAXPROCS ending, such as "-8", if all names in the file
	// have the same one. Endings that differ (go test -cpu) stay in the names.
	Suffix string
	// Config holds the "key: value" lines in force at the first run, such as
	// pkg, goos and cpu.
	Config map[string]string
	// Units holds, by base unit, what the file's Unit lines say, and how it spells
	// the units of its own. The benchmarks of a file share it.
	Units map[string]Metric
	Runs  []Run
}

// A Run is one line of results.
type Run struct {
	Iterations int
	Values     map[string]float64 // by unit
}

// Package returns the benchmark's import path, or "" if the file names none.
func (b *Benchmark) Package() string { return b.Config["pkg"] }

// Label returns the value of a "/key=value" part of the name, or "".
func (b *Benchmark) Label(key string) string {
	for part := range strings.SplitSeq(b.Name, "/") {
		if value, ok := strings.CutPrefix(part, key+"="); ok {
			return value
		}
	}
	return ""
}

// Values returns a new slice of the measurements in a unit, in the runs' order.
func (b *Benchmark) Values(unit string) []float64 {
	var values []float64
	for _, run := range b.Runs {
		if v, ok := run.Values[unit]; ok {
			values = append(values, v)
		}
	}
	return values
}

// Median returns the median measurement in a unit, and whether there is any.
func (b *Benchmark) Median(unit string) (float64, bool) {
	values := b.Values(unit)
	if len(values) == 0 {
		return 0, false
	}
	return benchstats.Median(values), true
}

// Write writes the file in Go's benchmark format, which benchstat reads.
func (f *File) Write(w io.Writer) error {
	if err := f.writeUnits(w); err != nil {
		return err
	}
	out := benchfmt.NewWriter(w)
	for _, b := range f.Benchmarks {
		line := benchfmt.Result{Name: []byte(strings.TrimPrefix(b.Name, "Benchmark") + b.Suffix)}
		for _, key := range slices.Sorted(maps.Keys(b.Config)) {
			line.Config = append(line.Config, benchfmt.Config{Key: key, Value: []byte(b.Config[key]), File: true})
		}
		for _, run := range b.Runs {
			line.Iters, line.Values = run.Iterations, run.printed()
			if err := out.Write(&line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *File) writeUnits(w io.Writer) error {
	units := make(map[string]Metric)
	for _, b := range f.Benchmarks {
		maps.Copy(units, b.Units)
	}
	var text strings.Builder
	for _, unit := range slices.Sorted(maps.Keys(units)) {
		m := units[unit]
		if m.Better != "" {
			fmt.Fprintf(&text, "Unit %s better=%s\n", m.Unit, m.Better)
		}
		if m.Exact {
			fmt.Fprintf(&text, "Unit %s assume=exact\n", m.Unit)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// printed lists the run's values as the testing package does: first the time,
// in nanoseconds.
func (r Run) printed() []benchfmt.Value {
	var values []benchfmt.Value
	for _, unit := range slices.Sorted(maps.Keys(r.Values)) {
		if unit == SecPerOp {
			values = slices.Insert(values, 0, benchfmt.Value{Value: nanoseconds(r.Values[unit]), Unit: "ns/op"})
		} else {
			values = append(values, benchfmt.Value{Value: r.Values[unit], Unit: unit})
		}
	}
	return values
}

// nanoseconds converts seconds, less the rounding error of converting twice.
func nanoseconds(seconds float64) float64 {
	ns, _ := strconv.ParseFloat(strconv.FormatFloat(seconds*1e9, 'g', 14, 64), 64) // always parses
	return ns
}
