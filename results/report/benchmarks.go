package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/internal/present/page"
	"github.com/schedkern/schedkern/results"
)

// barsPerChart keeps a chart about as tall as a screen.
const barsPerChart = 40

var boilerplate = strings.NewReplacer("Kernel/workload=", "", "Scale/curve=", "", "/impl=", " ")

// shortName makes a benchmark's name fit beside a bar.
func shortName(name string) string { return boilerplate.Replace(strings.TrimPrefix(name, "Benchmark")) }

// qualified puts the package before a name, if packages has several.
func qualified(pkg, name string, packages map[string]bool) string {
	if len(packages) > 1 {
		return pkg + " " + name
	}
	return name
}

// others lists benchmarks of which nothing is known but their measurements.
func others(benchmarks []*results.Benchmark) page.Section {
	s := page.Section{Title: "Benchmarks"}
	packages := make(map[string]bool)
	for _, b := range benchmarks {
		packages[b.Package()] = true
	}
	table := figures.Table{Headings: []string{"benchmark", "time", "spread", "samples", "B/op", "allocs/op"}}
	for chunk := range slices.Chunk(benchmarks, barsPerChart) {
		bars := barsOf("Time of one operation", page.Axis{Label: "logarithmic", Log: true, Format: tick(figures.Time)}, "")
		for _, b := range chunk {
			t := figures.TimingOf(b)
			addGroup(&bars, shortName(b.Name), func(string) (float64, bool) { return t.Ns, t.Ns > 0 })
			table.Rows = append(table.Rows, []string{
				qualified(b.Package(), b.Name, packages), figures.Time(t.Ns), t.SpreadText(), fmt.Sprint(t.Samples),
				figures.CountIfKnown(t.Bytes), figures.CountIfKnown(t.Allocs),
			})
		}
		s.Charts = append(s.Charts, bars.Draw())
	}
	s.Tables = tables(table)
	return s
}

func comparison(c *results.Comparison) page.Section {
	table := page.Table{Columns: []page.Column{
		{Title: "benchmark"}, {Title: "old", Numeric: true}, {Title: "new", Numeric: true}, {Title: "change", Numeric: true},
		{Title: "interval", Numeric: true}, {Title: "verdict"}, {Title: "note"},
	}}
	packages := make(map[string]bool)
	for _, row := range c.Rows {
		packages[row.Package] = true
	}
	for _, row := range c.Rows {
		table.Rows = append(table.Rows, comparisonRow(qualified(row.Package, row.Name, packages), row))
	}
	return page.Section{
		Title: "Comparison: " + string(c.Outcome()),
		Text: fmt.Sprintf("%s against %s. A change of time counts beyond %.4g%%, and all intervals hold together with %.4g%% confidence.",
			c.New, c.Old, 100*c.Policy.Threshold, 100*c.Confidence),
		Warnings: c.Warnings,
		Facts:    tally(c.Rows),
		Charts:   changeCharts(c.Rows),
		Tables:   []page.Table{table},
	}
}

// tally counts the verdicts, so that a pass does not hide what was inconclusive.
func tally(rows []results.Row) []page.Fact {
	counts := make(map[results.Verdict]int)
	for _, row := range rows {
		counts[row.Verdict]++
	}
	var facts []page.Fact
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		facts = append(facts, page.Fact{Term: string(verdict), Text: fmt.Sprint(counts[verdict], " of ", len(rows))})
	}
	return facts
}

var tones = map[results.Verdict]page.Tone{
	results.Faster: page.Good, results.Slower: page.Bad, results.Lost: page.Bad, results.Inconclusive: page.Warn,
}

func comparisonRow(name string, row results.Row) []page.Cell {
	ratio, interval := "-", "-"
	if t := row.Time; t != nil {
		ratio, interval = signed(change(t.Ratio)), signed(change(t.Low))+" to "+signed(change(t.High))
	}
	verdict := page.Cell{Text: string(row.Verdict), Tone: tones[row.Verdict]}
	if row.MoreAllocs {
		verdict = page.Cell{Text: verdict.Text + ", more allocations", Tone: page.Bad}
	}
	return append(page.Cells(name, timeOf(row.Old), timeOf(row.New), ratio, interval), verdict, page.Cell{Text: row.Note, Tone: page.Muted})
}

func timeOf(s *results.Summary) string {
	if s == nil {
		return figures.Time(0)
	}
	return figures.Time(s.SecPerOp * 1e9)
}

func change(ratio float64) float64 { return 100 * (ratio - 1) }

func signed(percent float64) string { return fmt.Sprintf("%+.1f%%", percent) }

func changeCharts(rows []results.Row) []page.Chart {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row results.Row) bool { return row.Time == nil })
	var drawn []page.Chart
	for chunk := range slices.Chunk(rows, barsPerChart) {
		// In this order the series take blue, amber, green and red.
		bars := barsOf("Change of time", page.Axis{Label: "new against old", Format: tick(signed)},
			string(results.Same), string(results.Inconclusive), string(results.Faster), string(results.Slower))
		for _, row := range chunk {
			addGroup(&bars, shortName(row.Name), func(verdict string) (float64, bool) {
				return change(row.Time.Ratio), verdict == string(row.Verdict)
			})
		}
		drawn = append(drawn, bars.Draw())
	}
	return drawn
}
