package replay

import (
	"bytes"
	"encoding/csv"
	"math"
	"path/filepath"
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
// curves as SVG files, and index.html, which shows them.
func (r *Result) Save(dir string) error {
	files, err := r.pageFiles()
	if err != nil {
		return err
	}
	for _, m := range []measure{allocation, fragmentation, ratio} {
		files[m.table] = r.table(m)
	}
	for name, data := range files {
		if err := atomicfile.Write(filepath.Join(dir, name), data); err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) table(m measure) []byte {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	row := []string{"workload", "sc_policy", "tune", "seed"}
	hasGPUs := m.table == allocation.table
	if hasGPUs {
		row = append(row, "total_gpus")
	}
	for bin := range r.Load + 1 {
		row = append(row, strconv.Itoa(bin))
	}
	_ = w.Write(row) // a buffer cannot fail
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
	return text.Bytes()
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
