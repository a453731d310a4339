package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/internal/present/page"
	"github.com/schedkern/schedkern/results"
)

// hardware describes each profiled machine, and then each other machine that
// is known only from the header of a benchmark file.
func (r *Report) hardware() []page.Section {
	var sections []page.Section
	for _, machine := range r.Machines {
		sections = append(sections, profile(machine))
	}
	for _, f := range r.Files {
		header := headerOf(f)
		profiled := slices.ContainsFunc(r.Machines, func(p *hwprofile.Profile) bool { return describes(p, header) })
		s := page.Section{Text: "From the header of " + f.Name + "."}
		for _, key := range slices.Sorted(maps.Keys(header)) {
			s.Facts = append(s.Facts, page.Fact{Term: key, Text: header[key]})
		}
		shown := slices.ContainsFunc(sections, func(other page.Section) bool { return slices.Equal(other.Facts, s.Facts) })
		if profiled || shown || len(header) == 0 {
			continue
		}
		if len(r.Machines) > 0 {
			s.Warnings = []string{"These results come from a machine that no given profile describes."}
		}
		sections = append(sections, s)
	}
	for i := range sections {
		sections[i].Title = "Hardware"
		if len(sections) > 1 {
			sections[i].Title += fmt.Sprint(" ", i+1)
		}
	}
	return append(sections, r.simulatedNodes()...)
}

// simulatedNodes says which node the frag-node workloads of each file ran on.
func (r *Report) simulatedNodes() []page.Section {
	s := page.Section{Title: "Simulated nodes", Text: "The frag-node workloads score pods on a cluster of these."}
	for _, f := range r.Files {
		if i := slices.IndexFunc(f.Benchmarks, func(b *results.Benchmark) bool {
			return b.Config[figures.NodeKey] != "" && strings.Contains(b.Name, "=frag-node-")
		}); i >= 0 {
			s.Facts = append(s.Facts, page.Fact{Term: filepath.Base(f.Name), Text: f.Benchmarks[i].Config[figures.NodeKey]})
		}
	}
	if s.Facts == nil {
		return nil
	}
	return []page.Section{s}
}

func headerOf(f *results.File) map[string]string {
	if len(f.Benchmarks) == 0 {
		return nil
	}
	header := maps.Clone(f.Benchmarks[0].Config)
	delete(header, "pkg")
	return header
}

// describes reports whether nothing in a file's header contradicts a profile.
func describes(p *hwprofile.Profile, header map[string]string) bool {
	for key, want := range figures.FullHeader(p) {
		if got, ok := header[key]; ok && got != want {
			return false
		}
	}
	return true
}

func profile(p *hwprofile.Profile) page.Section {
	var s page.Section
	for _, line := range p.Summary() {
		if !strings.HasPrefix(line.Topic, "GPU ") { // the tables have those
			s.Facts = append(s.Facts, page.Fact{Term: line.Topic, Text: line.Text})
		}
	}
	if len(p.GPUs) > 0 {
		s.Tables = append(s.Tables, gpuTable(p))
	}
	if links := linkTable(p); len(links.Rows) > 0 {
		s.Tables = append(s.Tables, links)
	} else if len(p.GPUs) > 1 {
		s.Facts = append(s.Facts, page.Fact{Term: "GPU links", Text: "unknown"})
	}
	if c := p.Ceilings; c != nil {
		s.Charts = []page.Chart{
			rateBars("Read bandwidth of one core", "GB/s", c.Bandwidth),
			rateBars("Division throughput of one core", "float64 divisions per ns", c.Division),
		}
	}
	return s
}

func rateBars(title, unit string, rates hwprofile.Rates) page.Chart {
	bars := page.Bars{Title: title, Axis: page.Axis{Label: unit, Format: func(v float64) string { return fmt.Sprintf("%.3g", v) }}, Series: make([]page.Series, 1)}
	for _, rate := range rates {
		bars.Labels = append(bars.Labels, rate.Name)
		bars.Series[0].Values = append(bars.Series[0].Values, rate.PerNs)
	}
	return bars.Draw()
}
