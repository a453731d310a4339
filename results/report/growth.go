package report

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/internal/present/page"
	"github.com/schedkern/schedkern/results"
)

// growth draws each benchmark that was run at several sizes.
func growth(benchmarks []*results.Benchmark) page.Section {
	s := page.Section{
		Title: "Growth",
		Text: "The power of n that fits the times at the largest sizes. Linear work gives about n^1, and n log n about n^1.1. " +
			"Data that outgrows a cache adds a few tenths, and a busy machine can too, so confirm a steep curve with -count 5.",
	}
	growths, packages := figures.Growths(benchmarks), make(map[string]bool)
	for _, g := range growths {
		packages[g.Package] = true
	}
	table := figures.Table{Headings: []string{"benchmark", "grows as", "from n", "time", "to n", "time"}}
	for _, g := range growths {
		name := qualified(g.Package, shortName(g.Name), packages)
		from, to := figures.Count(float64(g.From)), figures.Count(float64(g.Largest()))
		fromTime, toTime := figures.Time(g.Ns[g.From]), figures.Time(g.Ns[g.Largest()])
		table.Rows = append(table.Rows, []string{name, g.Fit.Power(), from, fromTime, to, toTime})
		s.Charts = append(s.Charts, growthChart(g))
		if g.Steep() {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s grows as %s: it takes %s at n=%s, and %s at n=%s.", name, g.Fit.Power(), fromTime, from, toTime, to))
		}
	}
	s.Tables = tables(table)
	return s
}

func growthChart(g *figures.Growth) page.Chart {
	measured, linear, first := page.Curve{Name: "measured"}, page.Curve{Name: "if it were linear"}, g.Sizes[0]
	for _, n := range g.Sizes {
		measured.Points = append(measured.Points, page.Point{X: float64(n), Y: g.Ns[n]})
		linear.Points = append(linear.Points, page.Point{X: float64(n), Y: g.Ns[first] * float64(n) / float64(first)})
	}
	return page.Lines{
		Title:  shortName(g.Name) + ": grows as " + g.Fit.Power(),
		X:      page.Axis{Label: "n", Log: true, Format: figures.Count},
		Y:      page.Axis{Log: true, Format: tick(figures.Time)},
		Curves: []page.Curve{measured, linear},
		Dots:   true,
	}.Draw()
}
