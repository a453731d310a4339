package replay

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A Summary is the state after the last arrival for one workload and policy,
// over the seeds. Its figures are percentages of all GPU.
type Summary struct {
	Workload      string `json:"workload"`
	Policy        string `json:"policy"`
	Seeds         int    `json:"seeds"`
	Allocation    Spread `json:"allocation"`
	Fragmentation Spread `json:"fragmentation"`

	// AgainstFGD is the allocation less that of FGD on the same arrivals. It is
	// nil for FGD itself, and if FGD was not run.
	AgainstFGD *Spread `json:"against_fgd,omitzero"`
}

// A Spread is a mean and a sample standard deviation, which is 0 for one value.
type Spread struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

func spreadOf(values []float64) Spread {
	s := Spread{Mean: pairwiseSum(values) / float64(len(values))}
	for _, v := range values {
		s.Deviation += float64((v - s.Mean) * (v - s.Mean))
	}
	s.Deviation = math.Sqrt(s.Deviation / float64(max(len(values)-1, 1)))
	return s
}

// runs splits sorted experiments where the key changes.
func runs(experiments []Experiment, key func(Experiment) string) (groups [][]Experiment) {
	start := 0
	for i := range experiments {
		if i+1 == len(experiments) || key(experiments[i+1]) != key(experiments[i]) {
			groups, start = append(groups, experiments[start:i+1]), i+1
		}
	}
	return groups
}

func (r *Result) byWorkload() [][]Experiment {
	return runs(r.Experiments, func(e Experiment) string { return e.Workload })
}

func byPolicy(workload []Experiment) [][]Experiment {
	return runs(workload, func(e Experiment) string { return e.Policy })
}

// Summaries returns a summary for each workload and policy.
func (r *Result) Summaries() []Summary {
	var summaries []Summary
	for _, workload := range r.byWorkload() {
		summaries = append(summaries, r.summarize(workload)...)
	}
	return summaries
}

func (r *Result) percent(milli float64) float64 { return 100 * milli / frag.Whole / float64(r.GPUs) }

func (r *Result) summarize(workload []Experiment) (summaries []Summary) {
	fgd := map[int64]int64{}
	for _, e := range workload {
		if e.Policy == fgdName {
			fgd[e.Seed] = e.Allocated
		}
	}
	for _, seeds := range byPolicy(workload) {
		var allocated, fragmented, leads []float64
		for _, e := range seeds {
			allocated = append(allocated, r.percent(float64(e.Allocated)))
			fragmented = append(fragmented, r.percent(e.Idle.Fragmentation()))
			if rival, ok := fgd[e.Seed]; ok && e.Policy != fgdName {
				leads = append(leads, r.percent(float64(e.Allocated-rival)))
			}
		}
		s := Summary{seeds[0].Workload, seeds[0].Policy, len(seeds), spreadOf(allocated), spreadOf(fragmented), nil}
		if leads != nil {
			s.AgainstFGD = ptr.To(spreadOf(leads))
		}
		summaries = append(summaries, s)
	}
	return summaries
}

var summaryTitles = []string{"policy", "allocated %", "fragmented %", "allocated, against FGD"}

func (s Summary) cells() []string {
	show := func(format string, v Spread) string {
		if s.Seeds == 1 {
			return fmt.Sprintf(format, v.Mean)
		}
		return fmt.Sprintf(format+" ± %.2f", v.Mean, v.Deviation)
	}
	against := ""
	if s.AgainstFGD != nil {
		against = show("%+6.2f", *s.AgainstFGD)
	}
	return []string{s.Policy, show("%6.2f", s.Allocation), show("%6.2f", s.Fragmentation), against}
}

const summaryCaption = "Percent of all GPU after the last arrival: mean and standard deviation over the seeds."

// WriteText writes the [Result.Summaries] as a table for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s\n%s\n", r.describe(), summaryCaption)
	for _, workload := range r.byWorkload() {
		fmt.Fprintf(table, "\n%s\n  %s\n", oneLine(workload[0].Workload), strings.Join(summaryTitles, "\t"))
		for _, s := range r.summarize(workload) {
			fmt.Fprintf(table, "  %s\n", strings.Join(slices.Replace(s.cells(), 0, 1, oneLine(s.Policy)), "\t"))
		}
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
