package figures

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/schedkern/schedkern/hwprofile"
)

// A Table is figures as text. All columns but the first hold numbers or short words.
type Table struct {
	Title    string
	Headings []string
	Rows     [][]string
}

const none = "-"

var speedHeadings = []string{"workload", "fast", "spread", "reference", "speed-up", "allocs/op"}

// SpeedTable lists the workloads that are not hard variants.
func (s *Set) SpeedTable() Table {
	t := Table{Title: "Workloads", Headings: speedHeadings}
	for _, w := range s.Workloads {
		if w.OfPlain == 0 {
			t.Rows = append(t.Rows, w.speedRow())
		}
	}
	return t
}

// HardVariantTable lists the hard variants.
func (s *Set) HardVariantTable() Table {
	t := Table{Title: "Hard variants", Headings: append(slices.Clone(speedHeadings), "of plain speed")}
	for _, w := range s.Workloads {
		if w.OfPlain != 0 {
			t.Rows = append(t.Rows, append(w.speedRow(), Percent(w.OfPlain)))
		}
	}
	return t
}

func (w *Workload) speedRow() []string {
	fast := w.Timings.Of(Fast)
	return []string{w.Name, Time(fast.Ns), fast.SpreadText(), Time(w.Timings.Of(Reference).Ns), Times(w.Speedup), CountIfKnown(fast.Allocs)}
}

// ReloadTable lists the workloads that are also timed with their loading.
func (s *Set) ReloadTable() Table {
	t := Table{Title: "Loading included", Headings: []string{"workload", "reload", "read", "reference", "speed-up", "call alone", "allocs/op"}}
	for _, w := range s.Workloads {
		if reload := w.Timings.Of(Reload); reload.Ns > 0 {
			t.Rows = append(t.Rows, []string{
				w.Name, Time(reload.Ns), Time(w.Timings.Of(Read).Ns), Time(w.Timings.Of(Reference).Ns),
				Times(w.ReloadSpeedup), Times(w.Speedup), CountIfKnown(reload.Allocs),
			})
		}
	}
	return t
}

// PathTable lists the instruction sets side by side.
func (s *Set) PathTable() Table {
	paths := s.Paths()
	t := Table{Title: "Instruction sets", Headings: slices.Concat([]string{"workload"}, paths, []string{"fast over portable"})}
	for _, w := range s.Workloads {
		if len(w.Timings.Paths()) == 0 {
			continue
		}
		row := []string{w.Name}
		for _, path := range paths {
			row = append(row, Time(w.Timings.Of(path).Ns))
		}
		t.Rows = append(t.Rows, append(row, Times(w.Timings.Ratio(Fast, Portable))))
	}
	return t
}

// Paths lists the instruction sets that were timed.
func (s *Set) Paths() []string {
	var paths []string
	for _, w := range s.Workloads {
		for _, t := range w.Timings.Paths() {
			if !slices.Contains(paths, t.Impl) {
				paths = append(paths, t.Impl)
			}
		}
	}
	return paths
}

// CeilingTable lists the batch kernels.
func (s *Set) CeilingTable() Table {
	t := Table{Title: "Batch kernels", Headings: []string{"workload", "cycles/element", "data", "fits", "ceiling", "reached"}}
	for _, w := range s.Workloads {
		if b := w.Timings.Of(Fast).Batch; b != nil {
			t.Rows = append(t.Rows, []string{w.Name, digits(b.Cycles), b.Data.String(), b.Level.String(), b.Ceiling, Percent(b.Percent)})
		}
	}
	return t
}

// ScaleTable lists the fast version's time at each power of ten, and its growth.
func (s *Set) ScaleTable() Table {
	sizes := []int{10, 100, 1000, 10_000, 100_000}
	t := Table{Title: "Scaling", Headings: []string{"curve", "n counts"}}
	for _, n := range sizes {
		t.Headings = append(t.Headings, Count(float64(n)))
	}
	t.Headings = append(t.Headings, "time", "nearest", "promised", "memory")
	for _, c := range s.Curves {
		row := append([]string{c.Name, c.Unit}, slices.Repeat([]string{none}, len(sizes))...)
		for _, p := range c.Points {
			if i := slices.Index(sizes, p.N); i >= 0 {
				row[2+i] = Time(p.Timings.Of(Fast).Ns)
			}
		}
		t.Rows = append(t.Rows, append(row, c.Time.Power(), c.Time.growth(), c.Promise, c.Memory.Power()))
	}
	return t
}

// String lays the table out for a terminal, with its title over the first column.
func (t Table) String() string {
	rows := append([][]string{append([]string{t.Title}, t.Headings[1:]...)}, t.Rows...)
	rule := make([]string, len(t.Headings))
	for _, row := range rows {
		for i, cell := range row {
			rule[i] = max(rule[i], strings.Repeat("-", utf8.RuneCountInString(cell)))
		}
	}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 0, ' ', tabwriter.AlignRight)
	for _, row := range slices.Insert(rows, 1, rule) {
		fmt.Fprintf(table, "%-*s\t  %s\t\n", len(rule[0]), row[0], strings.Join(row[1:], "\t  "))
	}
	_ = table.Flush() // a builder cannot fail
	return b.String()
}

// Power words the fitted exponent.
func (f *Fit) Power() string {
	if f == nil {
		return none
	}
	return strings.Replace(fmt.Sprintf("n^%.2f", f.Exponent), "-0.00", "0.00", 1)
}

func (f *Fit) growth() string {
	if f == nil {
		return none
	}
	return f.Growth
}

// SpreadText words the spread, which takes two samples.
func (t Timing) SpreadText() string {
	if t.Samples < 2 {
		return none
	}
	return fmt.Sprintf("±%.0f%%", 100*t.Spread)
}

// CountIfKnown is [Count] for a number that may be missing.
func CountIfKnown(f hwprofile.Fact[float64]) string {
	if !f.Known {
		return none
	}
	return Count(f.Value)
}

// Time words nanoseconds to three digits, and 0 as missing.
func Time(ns float64) string {
	if ns == 0 {
		return none
	}
	units := []string{"ns", "µs", "ms", "s"}
	for ns >= 999.5 && len(units) > 1 {
		ns, units = ns/1000, units[1:]
	}
	return digits(ns) + " " + units[0]
}

// Times words a ratio, and 0 as missing.
func Times(ratio float64) string {
	if ratio == 0 {
		return none
	}
	return digits(ratio) + "×"
}

// Percent words a percentage.
func Percent(percent float64) string {
	if percent > 0 && percent < 9.95 {
		return fmt.Sprintf("%.1f%%", percent)
	}
	return Count(percent) + "%"
}

// digits prints three digits, or all that stand before the point.
func digits(v float64) string {
	switch {
	case v < 9.995:
		return fmt.Sprintf("%.2f", v)
	case v < 99.95:
		return fmt.Sprintf("%.1f", v)
	}
	return Count(v)
}

// Count words a whole number, with commas between its thousands.
func Count(v float64) string {
	if v < 0 || v >= 1e15 {
		return fmt.Sprintf("%.3g", v)
	}
	s := strconv.FormatFloat(math.Round(v), 'f', 0, 64)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}
