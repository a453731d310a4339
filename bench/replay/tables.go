package replay

import (
	"encoding/csv"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

// A measure is one of the three curves of an experiment.
type measure struct {
	table string // the published file
	of    func(Experiment) []float64
}

var (
	allocation    = measure{"analysis_allo_discrete.csv", func(e Experiment) []float64 { return e.Allocation }}
	fragmentation = measure{"analysis_frag_discrete.csv", func(e Experiment) []float64 { return e.Fragmentation }}
	ratio         = measure{"analysis_frag_ratio_discrete.csv", func(e Experiment) []float64 { return e.Ratio }}
)

// Save writes into dir the paper's three tables, in their published form, the
// curves as SVG files, and index.html, which shows them. After an error, the files
// in dir are as they were.
func (r *Result) Save(dir string) error {
	pages, err := r.pageFiles()
	if err != nil {
		return err
	}
	var files []atomicfile.File
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		files = append(files, atomicfile.File{Path: filepath.Join(dir, name), Content: atomicfile.Bytes(pages[name])})
	}
	for _, m := range []measure{allocation, fragmentation, ratio} {
		files = append(files, atomicfile.File{Path: filepath.Join(dir, m.table), Content: func(w io.Writer) error { return r.writeTable(w, m) }})
	}
	return atomicfile.WriteAll(files...)
}

func (r *Result) writeTable(out io.Writer, m measure) error {
	w := csv.NewWriter(out)
	row := []string{"workload", "sc_policy", "tune", "seed"}
	hasGPUs := m.table == allocation.table
	if hasGPUs {
		row = append(row, "total_gpus")
	}
	for bin := range r.Load + 1 {
		row = append(row, strconv.Itoa(bin))
	}
	_ = w.Write(row) // Error reports it
	for _, e := range r.Experiments {
		row = append(row[:0], textCell(e.Workload), textCell(e.Policy), numberCell(float64(r.Load)/100), strconv.FormatInt(e.Seed, 10))
		if hasGPUs {
			row = append(row, strconv.Itoa(r.GPUs))
		}
		for _, v := range m.of(e) {
			row = append(row, numberCell(v))
		}
		_ = w.Write(row)
	}
	w.Flush()
	return w.Error()
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
		return "'" + name
	}
	return name
}

// numberCell writes a float as Python does.
func numberCell(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	text := strconv.FormatFloat(v, 'f', -1, 64)
	if v == math.Trunc(v) {
		text += ".0"
	}
	return text
}
