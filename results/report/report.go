// Package report turns benchmark files, hardware profiles and comparisons into
// one self-contained HTML page.
//
// Any output of "go test -bench" will do, and names with a part such as /n=1000
// are drawn as curves of growth. That of "schedkern bench" also gives speed-ups,
// instruction sets, ceilings and scaling curves. Whatever the files hold is shown
// as text, never as markup, and the same files give the same page.
package report

import (
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/internal/present/page"
	"github.com/schedkern/schedkern/results"
)

// A Report is the material of one page.
type Report struct {
	Machines []*hwprofile.Profile

	// A file is also compared with the first earlier one that has some of its benchmarks.
	Files []*results.File

	Comparisons []*results.Comparison
}

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page.Page{
		Title:  "Benchmark report",
		Footer: "Made by schedkern report. Each figure is the median of its samples, and spread is the median distance from it.",
	}
	p.Sections = append(p.Sections, r.hardware()...)
	for _, c := range slices.Concat(r.Comparisons, r.compareFiles()) {
		p.Sections = append(p.Sections, comparison(c))
	}
	p.Sections = append(p.Sections, r.measurements()...)
	if set := r.newestWorkloads(); set != nil {
		p.Title, p.Highlights = "Scheduling kernel benchmarks", highlights(set)
		p.Lead = "Each fast kernel against its plain reference, timed in turns within one run. " +
			"A kernel's speed-up is not a scheduler's: such functions are only part of a scheduling cycle."
	}
	return p.Write(w)
}

// WriteChart writes the speed-ups of the last file that has any, as one SVG image.
func (r *Report) WriteChart(w io.Writer) error {
	set := r.newestWorkloads()
	if set == nil {
		return errors.New("no speed-ups to chart: that takes the output of `schedkern bench --out`")
	}
	plain, hard := splitHard(set)
	if len(plain) == 0 {
		plain = hard
	}
	const title = "Speed-up over the plain reference"
	chart := reloadBars(title, plain)
	if len(chart.Labels) == 0 {
		chart = speedupBars(title, plain)
	}
	chart.Width = 620
	_, err := w.Write(chart.Draw().SVG())
	return err
}

func (r *Report) newestWorkloads() *figures.Set {
	for _, f := range slices.Backward(r.Files) {
		if set := figures.Of(f); set.Overall(figures.Fast).Workloads > 0 {
			return set
		}
	}
	return nil
}

// measurements returns the sections of all files. A title that two files would
// share gets the file's name.
func (r *Report) measurements() []page.Section {
	var sections []page.Section
	var sources []string
	uses := make(map[string]int)
	for _, f := range r.Files {
		set := figures.Of(f)
		for _, s := range []page.Section{loading(set), speedups(set), paths(set), ceilings(set), scaling(set), growth(set.Others), others(set.Others)} {
			if len(s.Tables) > 0 {
				sections, sources = append(sections, s), append(sources, f.Name)
				uses[s.Title]++
			}
		}
	}
	for i, s := range sections {
		if uses[s.Title] > 1 {
			sections[i].Title += ": " + filepath.Base(sources[i])
		}
	}
	return sections
}

func (r *Report) compareFiles() []*results.Comparison {
	var comparisons []*results.Comparison
	for i, later := range r.Files {
		for _, earlier := range r.Files[:i] {
			// With the default policy, only files with nothing in common fail.
			if c, err := results.Compare(earlier, later, results.Policy{}); err == nil {
				comparisons = append(comparisons, c)
				break
			}
		}
	}
	return comparisons
}
