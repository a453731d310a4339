package results

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/perf/benchunit"
)

var headings = []string{"benchmark", "old", "new", "ratio", "interval", "allocs/op", "verdict"}

// WriteText writes the comparison as a table for a terminal or a log.
func (c *Comparison) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "old: %s\nnew: %s\n", printable(c.Old), printable(c.New))
	for _, rows := range c.byPackage() {
		text.WriteByte('\n')
		if pkg := rows[0].Package; pkg != "" {
			fmt.Fprintln(&text, printable(pkg))
		}
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.Join(headings, "\t"))
		for _, r := range rows {
			for _, cells := range c.lines(r, printable, strings.ToUpper) {
				fmt.Fprintln(table, strings.Join(cells, "\t"))
			}
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	text.WriteByte('\n')
	for _, warning := range c.Warnings {
		fmt.Fprintf(&text, "warning: %s\n", printable(warning))
	}
	fmt.Fprintf(&text, "%s: %s\n", strings.ToUpper(string(c.Outcome())), c.tally(strings.ToUpper))
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteMarkdown writes the comparison for a pull request, in GitHub's Markdown.
func (c *Comparison) WriteMarkdown(w io.Writer) error {
	bold := func(s string) string { return "**" + s + "**" }
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	var text strings.Builder
	fmt.Fprintf(&text, "### Benchmarks: %s\n\n%s against %s: %s.\n", c.Outcome(), code(c.New), code(c.Old), c.tally(bold))
	for _, rows := range c.byPackage() {
		if pkg := rows[0].Package; pkg != "" {
			fmt.Fprintf(&text, "\n#### %s\n", code(pkg))
		}
		text.WriteString("\n" + line(headings) + "| --- | --: | --: | --: | --: | --: | --- |\n")
		for _, r := range rows {
			for _, cells := range c.lines(r, code, bold) {
				text.WriteString(line(escapePipes(cells)))
			}
		}
	}
	for _, warning := range c.Warnings {
		fmt.Fprintf(&text, "\n> Warning: %s\n", code(warning))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// byPackage groups the rows, with packages in order of first appearance.
func (c *Comparison) byPackage() [][]Row {
	var groups [][]Row
	for _, r := range c.Rows {
		i := slices.IndexFunc(groups, func(g []Row) bool { return g[0].Package == r.Package })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

// lines lays a row out under the headings, and its metrics below it. A user's text
// goes through quote, and whatever must not be overlooked through stress.
func (c *Comparison) lines(r Row, quote, stress func(string) string) [][]string {
	lines := [][]string{c.cells(r, quote, stress)}
	for _, m := range c.Metrics {
		if m.Package == r.Package && m.Name == r.Name {
			ratio, interval := m.Ratio.cells()
			name := fmt.Sprintf("  %s, %s is better", quote(m.Unit), printable(m.Better))
			lines = append(lines, []string{name, amount(m.Old), amount(m.New), ratio, interval, "", c.word(m.Verdict, stress) + aside(m.Note)})
		}
	}
	return lines
}

func (c *Comparison) cells(r Row, quote, stress func(string) string) []string {
	ratio, interval := r.Time.cells()
	allocs := r.New.allocs()
	if before := r.Old.allocs(); r.New == nil {
		allocs = before
	} else if r.Old != nil && before != allocs {
		allocs = before + " → " + allocs
	}
	verdict := c.word(r.Verdict, stress)
	if r.MoreAllocs {
		verdict += ", " + stress("more allocations")
	}
	return []string{quote(r.Name), r.Old.time(), r.New.time(), ratio, interval, allocs, verdict + aside(r.Note)}
}

func (i *Interval) cells() (ratio, bounds string) {
	if i == nil {
		return "-", "-"
	}
	return figure(i.Ratio), figure(i.Low) + " to " + figure(i.High)
}

func aside(note string) string {
	if note == "" {
		return ""
	}
	return " (" + printable(note) + ")"
}

func amount(value *float64) string {
	if value == nil {
		return "-"
	}
	return strconv.FormatFloat(*value, 'g', 6, 64)
}

func (c *Comparison) word(v Verdict, stress func(string) string) string {
	if v == Inconclusive || c.regressed(Row{Verdict: v}) {
		return stress(string(v))
	}
	return string(v)
}

// tally counts the verdicts, worst first.
func (c *Comparison) tally(stress func(string) string) string {
	var parts []string
	if n := c.count(func(r Row) bool { return r.MoreAllocs }); n > 0 {
		parts = append(parts, fmt.Sprintf("%d with %s", n, stress("more allocations")))
	}
	for _, v := range []Verdict{Slower, Lost, Inconclusive, Same, Faster, New} {
		if n := c.count(v.of); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, c.word(v, stress)))
		}
	}
	if c.Incomplete {
		parts = append(parts, stress("measurements incomplete"))
	}
	return fmt.Sprintf("%s (threshold %.4g%%, confidence %.4g%%)", strings.Join(parts, ", "), 100*c.Policy.Threshold, 100*c.Confidence)
}

// figure prints a ratio to a thousandth, unless it is enormous.
func figure(ratio float64) string {
	if ratio >= 1000 {
		return fmt.Sprintf("%.3g", ratio)
	}
	return fmt.Sprintf("%.3f", ratio)
}

func (s *Summary) time() string {
	if s == nil || s.SecPerOp == 0 {
		return "-"
	}
	return benchunit.Scale(s.SecPerOp, benchunit.Decimal) + "s"
}

func (s *Summary) allocs() string {
	if s == nil || s.AllocsPerOp == nil {
		return "-"
	}
	return strconv.FormatFloat(*s.AllocsPerOp, 'f', -1, 64)
}

// printable keeps a user's text from breaking a line or steering a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, s)
}

// code makes a user's text a Markdown code span, in which no markup, link or
// @mention is live.
func code(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + printable(s) + fence
}

// escapePipes keeps cells whole: a table splits at pipes even in a code span.
func escapePipes(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return cells
}
