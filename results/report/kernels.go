package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/internal/present/page"
)

func highlights(set *figures.Set) []page.Highlight {
	var all []page.Highlight
	if loaded := set.Overall(figures.Reload); loaded.Workloads > 0 {
		all = append(all, page.Highlight{Value: figures.Times(loaded.Mean), Label: "the reference's speed with loading included, as a geometric mean"})
	}
	o := set.Overall(figures.Fast)
	return append(all,
		page.Highlight{Value: figures.Times(o.Mean), Label: "the reference's speed for the call alone, as a geometric mean"},
		page.Highlight{Value: figures.Times(o.Least) + " to " + figures.Times(o.Most), Label: "the smallest and largest speed-up of a call"},
		page.Highlight{Value: fmt.Sprint(o.FreeOfAllocations, " of ", o.Workloads), Label: "workloads allocate nothing"})
}

// tables converts the tables that have rows.
func tables(from ...figures.Table) []page.Table {
	var converted []page.Table
	for _, source := range from {
		var t page.Table
		if len(from) > 1 {
			t.Caption = source.Title
		}
		for i, heading := range source.Headings {
			t.Columns = append(t.Columns, page.Column{Title: heading, Numeric: i > 0})
		}
		for _, row := range source.Rows {
			t.Rows = append(t.Rows, page.Cells(row...))
		}
		if len(t.Rows) > 0 {
			converted = append(converted, t)
		}
	}
	return converted
}

// charts draws the charts that have bars.
func charts(from ...page.Bars) []page.Chart {
	var drawn []page.Chart
	for _, bars := range from {
		if len(bars.Labels) > 0 {
			drawn = append(drawn, bars.Draw())
		}
	}
	return drawn
}

// barsOf returns a chart with the named series and no bars yet.
func barsOf(title string, axis page.Axis, series ...string) page.Bars {
	bars := page.Bars{Title: title, Axis: axis}
	for _, name := range series {
		bars.Series = append(bars.Series, page.Series{Name: name})
	}
	return bars
}

// addGroup adds a label to a chart, with the value that each series has for it.
func addGroup(bars *page.Bars, label string, value func(series string) (float64, bool)) {
	bars.Labels = append(bars.Labels, label)
	for i, s := range bars.Series {
		v, ok := value(s.Name)
		if !ok {
			v = math.NaN()
		}
		bars.Series[i].Values = append(bars.Series[i].Values, v)
	}
}

// tick drops the zeros that a round figure ends in: "1.00 µs" becomes "1 µs".
func tick(format func(float64) string) func(float64) string {
	zeros := strings.NewReplacer(".00 ", " ", ".0 ", " ", ".00×", "×", ".0×", "×")
	return func(v float64) string {
		if v == 0 {
			return "0"
		}
		return zeros.Replace(format(v))
	}
}

func splitHard(set *figures.Set) (plain, hard []*figures.Workload) {
	for _, w := range set.Workloads {
		if w.OfPlain == 0 {
			plain = append(plain, w)
		} else {
			hard = append(hard, w)
		}
	}
	return plain, hard
}

var speedupAxis = page.Axis{Label: "times as fast (logarithmic)", Log: true, Format: tick(figures.Times)}

func reloadBars(title string, workloads []*figures.Workload) page.Bars {
	const loaded, alone = "loading included", "the call alone"
	bars := barsOf(title, speedupAxis, loaded, alone)
	for _, w := range workloads {
		if w.ReloadSpeedup > 0 {
			speedups := map[string]float64{loaded: w.ReloadSpeedup, alone: w.Speedup}
			addGroup(&bars, w.Name, func(series string) (float64, bool) { return speedups[series], speedups[series] > 0 })
		}
	}
	return bars
}

func loading(set *figures.Set) page.Section {
	plain, _ := splitHard(set)
	return page.Section{
		Title: "Loading included",
		Text: "What a scheduler gets if it takes a new snapshot every cycle. Reload loads the reference's own maps and slices into reused memory, " +
			"and then makes the call. Read only visits each number of that input once: the floor under any loading.",
		Charts: charts(reloadBars("Speed-up over the reference", plain)),
		Tables: tables(set.ReloadTable()),
	}
}

func speedupBars(title string, workloads []*figures.Workload) page.Bars {
	bars := barsOf(title, speedupAxis, "")
	for _, w := range workloads {
		addGroup(&bars, w.Name, func(string) (float64, bool) { return w.Speedup, w.Speedup > 0 })
	}
	return bars
}

func speedups(set *figures.Set) page.Section {
	plain, hard := splitHard(set)
	s := page.Section{
		Title:  "Speed-ups",
		Text:   "The call alone, on state that is already built. The reference reads like the kernel's definition and is never slowed on purpose.",
		Charts: charts(speedupBars("Workloads: speed-up over the reference", plain), speedupBars("Hard variants: speed-up over the reference", hard)),
		Tables: tables(set.SpeedTable(), set.HardVariantTable()),
	}
	if len(hard) > 0 {
		s.Text += " A hard variant cycles through many generated inputs that are harder to predict; its last column is its speed for each element, as a percentage of its plain workload's."
	}
	return s
}

func paths(set *figures.Set) page.Section {
	bars := barsOf("Speed against the portable path", page.Axis{Label: "times as fast", Format: tick(figures.Times)}, set.Paths()...)
	for _, w := range set.Workloads {
		if len(w.Timings.Paths()) > 0 {
			addGroup(&bars, w.Name, func(path string) (float64, bool) {
				ratio := w.Timings.Ratio(path, figures.Portable)
				return ratio, ratio > 0
			})
		}
	}
	return page.Section{
		Title:  "Instruction sets",
		Text:   "All paths give the same bits. Fast is the one that a caller gets.",
		Charts: charts(bars),
		Tables: tables(set.PathTable()),
		Beside: true,
	}
}

func ceilings(set *figures.Set) page.Section {
	bars := barsOf("Share of the nearest ceiling", page.Axis{Label: "100% is the most that one core can do", Format: figures.Percent, Reach: 100},
		"division", "bandwidth", "arithmetic")
	for _, w := range set.Workloads {
		if b := w.Timings.Of(figures.Fast).Batch; b != nil {
			addGroup(&bars, w.Name, func(ceiling string) (float64, bool) { return b.Percent, b.Ceiling == ceiling })
		}
	}
	return page.Section{
		Title: "Ceilings",
		Text: "A batch kernel states the bytes, divisions and other arithmetic that it cannot avoid. " +
			"Each is held against what this core was measured to do, and the nearest of the three ceilings is shown.",
		Charts: charts(bars),
		Tables: tables(set.CeilingTable()),
		Beside: true,
	}
}

func scaling(set *figures.Set) page.Section {
	s := page.Section{
		Title: "Scaling",
		Text: "One operation on generated clusters. A dashed line marks the size at which the fast version's data outgrows a cache. " +
			"The reference is timed only while it is quick, and growth is fitted from 1,000 elements up.",
		Tables: tables(set.ScaleTable()),
	}
	for _, c := range set.Curves {
		s.Charts = append(s.Charts, curveChart(c, set))
	}
	return s
}

func curveChart(c *figures.Curve, set *figures.Set) page.Chart {
	lines := page.Lines{
		Title: c.Name,
		X:     page.Axis{Label: c.Unit, Log: true, Format: figures.Count},
		Y:     page.Axis{Log: true, Format: tick(figures.Time)},
		Dots:  true,
	}
	if c.Time != nil {
		lines.Title += fmt.Sprintf(": grows as %s, promised %s", c.Time.Power(), c.Promise)
	}
	for _, impl := range []string{figures.Fast, figures.Reference} {
		curve := page.Curve{Name: impl}
		for _, p := range c.Points {
			curve.Points = append(curve.Points, page.Point{X: float64(p.N), Y: p.Timings.Of(impl).Ns})
		}
		lines.Curves = append(lines.Curves, curve)
	}
	for _, level := range set.Caches.Levels() {
		if n, ok := c.Outgrows(level.Size); ok {
			lines.Marks = append(lines.Marks, page.Mark{X: n, Label: fmt.Sprint(level.Name, " ", level.Size)})
		}
	}
	return lines.Draw()
}
