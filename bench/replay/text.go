package replay

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

var summaryTitles = []string{"policy", "allocated %", "fragmented %", "pods refused", "that fitted", "against FGD"}

const summaryCaption = `After the last arrival, as means over the seeds. Percentages are of all GPU, ± the standard deviation.
"That fitted" counts the refused pods that a node had room for. "Against FGD" is the difference in
allocation on the same arrivals, with its 95% interval.`

func (s Summary) cells() []string {
	percent := func(v Spread) string {
		if s.Seeds == 1 {
			return fmt.Sprintf("%6.2f", v.Mean)
		}
		return fmt.Sprintf("%6.2f ± %.2f", v.Mean, v.Deviation)
	}
	// One pod among many seeds must not read as none.
	count := func(v Spread) string {
		if v.Mean > 0 && v.Mean < 1 {
			return fmt.Sprintf("%6s", "<1")
		}
		return fmt.Sprintf("%6.0f", v.Mean)
	}
	against := ""
	if s.AgainstFGD != nil {
		against = fmt.Sprintf("%+6.2f", s.AgainstFGD.Mean)
	}
	if i := s.AgainstFGDInterval; i != nil {
		against += fmt.Sprintf(" [%+.2f, %+.2f]", i.Low, i.High)
	}
	return []string{s.Policy, percent(s.Allocation), percent(s.Fragmentation), count(s.Refused), count(s.RefusedFitting), against}
}

// WriteText writes the [Result.Summaries], and then the [Result.Overall] ones, as
// tables for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	add := func(title string, summaries []Summary) {
		fmt.Fprintf(table, "\n%s\n  %s\n", oneLine(title), strings.Join(summaryTitles, "\t"))
		for _, s := range summaries {
			fmt.Fprintf(table, "  %s\n", strings.Join(slices.Replace(s.cells(), 0, 1, oneLine(s.Policy)), "\t"))
		}
	}
	fmt.Fprintf(table, "%s\n%s\n", r.describe(), summaryCaption)
	for _, workload := range r.byWorkload() {
		add(workload[0].Workload, r.summarize(workload, 1))
	}
	if overall := r.Overall(); overall != nil {
		add(r.overallTitle(), overall)
	}
	_ = table.Flush() // a builder cannot fail
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// oneLine quotes a name that holds control characters.
func oneLine(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) {
		return fmt.Sprintf("%q", name)
	}
	return name
}

func (r *Result) describe() string {
	return strings.TrimSpace(fmt.Sprintf("Experiments: %d, on %d nodes with %d GPUs, up to a load of %d%%. %s",
		len(r.Experiments), r.Nodes, r.GPUs, r.Load, r.Note))
}

func (r *Result) overallTitle() string {
	return fmt.Sprintf("Mean of the %d pod lists", len(r.byWorkload()))
}
