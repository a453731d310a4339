package replay

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/schedkern/schedkern/internal/present/page"
	"github.com/schedkern/schedkern/kernels/frag"
)

// fragmentNames says what keeps a typical pod of each class from using idle GPU.
var fragmentNames = [frag.NumClasses]string{
	frag.LackBoth:         "lacks GPU and CPU",
	frag.LackGPU:          "lacks GPU",
	frag.LackCPU:          "lacks CPU",
	frag.CPUOnlySatisfied: "CPU-only, fits",
	frag.CPUOnlyLackCPU:   "CPU-only, lacks CPU",
	frag.NoAccess:         "wrong model",
}

var unsafeInFileName = regexp.MustCompile(`[^\w-]+`)

// pageFiles returns the page and each of its charts, by file name.
func (r *Result) pageFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	p := page.Page{
		Title:  "GPU placement replay",
		Lead:   r.describe() + " " + summaryCaption,
		Footer: `The method is that of Weng et al., "Beware of Fragmentation", USENIX ATC 2023. Bands span the seeds.`,
	}
	if r.Warnings != nil {
		p.Sections = []page.Section{{Title: "Warnings", Warnings: r.Warnings}}
	}
	if overall := r.Overall(); overall != nil {
		p.Sections = append(p.Sections, page.Section{Title: r.overallTitle(), Tables: []page.Table{summaryTable(overall)}})
	}
	for _, workload := range r.byWorkload() {
		stem := unsafeInFileName.ReplaceAllString(workload[0].Workload, "_")
		for files[stem+"-fragments.svg"] != nil {
			stem += "_"
		}
		section := page.Section{Title: workload[0].Workload, Tables: []page.Table{summaryTable(r.summarize(workload, 1))}}
		add := func(name string, chart page.Chart) {
			files[stem+"-"+name+".svg"] = chart.SVG()
			section.Charts = append(section.Charts, chart)
		}
		// The policies part only as the cluster fills, so the paper shows that stretch.
		add("unallocated", lines(workload, "Unallocated GPU", "% of all GPU", allocation, r.Load*6/10, func(v float64) float64 { return 100 - v }))
		add("fragmentation", lines(workload, "Fragmented GPU", "% of all GPU", fragmentation, 0, nil))
		add("ratio", lines(workload, "Fragmented share of idle GPU", "% of idle GPU", ratio, 0, nil))
		add("fragments", r.fragmentBars(workload))
		p.Sections = append(p.Sections, section)
	}
	var html bytes.Buffer
	err := p.Write(&html)
	files["index.html"] = html.Bytes()
	return files, err
}

func summaryTable(summaries []Summary) page.Table {
	table := page.Table{}
	for i, title := range summaryTitles {
		table.Columns = append(table.Columns, page.Column{Title: title, Numeric: i > 0})
	}
	for _, s := range summaries {
		table.Rows = append(table.Rows, page.Cells(s.cells()...))
	}
	return table
}

// lines draws a measure from a load on, passed through show unless that is nil.
func lines(workload []Experiment, title, unit string, m measure, from int, show func(float64) float64) page.Chart {
	chart := page.Lines{Title: title, X: page.Axis{Label: "arrived load, % of all GPU"}, Y: page.Axis{Label: unit}}
	for _, seeds := range byPolicy(workload) {
		curve := page.Curve{Name: seeds[0].Policy}
		values := make([]float64, 0, len(seeds))
		for bin := from; bin < len(m.of(seeds[0])); bin++ {
			values = values[:0]
			for _, e := range seeds {
				v := m.of(e)[bin]
				if show != nil {
					v = show(v)
				}
				if !math.IsNaN(v) {
					values = append(values, v)
				}
			}
			if x := float64(bin); len(values) > 0 {
				curve.Points = append(curve.Points, page.Point{X: x, Y: spreadOf(values).Mean})
				curve.Low = append(curve.Low, page.Point{X: x, Y: slices.Min(values)})
				curve.High = append(curve.High, page.Point{X: x, Y: slices.Max(values)})
			}
		}
		chart.Curves = append(chart.Curves, curve)
	}
	return chart.Draw()
}

func (r *Result) fragmentBars(workload []Experiment) page.Chart {
	chart := page.Bars{Title: fmt.Sprintf("What the fragments are made of, at %d%%", r.Load), Axis: page.Axis{Label: "% of all GPU"}, Stacked: true}
	policies := byPolicy(workload)
	for _, seeds := range policies {
		chart.Labels = append(chart.Labels, seeds[0].Policy)
	}
	for class, name := range fragmentNames {
		series := page.Series{Name: name, Values: make([]float64, len(policies))}
		for i, seeds := range policies {
			for _, e := range seeds {
				series.Values[i] += r.percent(e.Idle[class]) / float64(len(seeds))
			}
		}
		if frag.Class(class) != frag.Satisfied {
			chart.Series = append(chart.Series, series)
		}
	}
	return chart.Draw()
}
