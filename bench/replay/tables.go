package replay

import (
	"bufio"
	"bytes"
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

// writeTable formats the curves without garbage, since they can fill most of the memory.
func (r *Result) writeTable(w io.Writer, m measure) error {
	var line bytes.Buffer
	labels, out := csv.NewWriter(&line), bufio.NewWriter(w)
	header := []string{"workload", "sc_policy", "tune", "seed"}
	hasGPUs := m.table == allocation.table
	if hasGPUs {
		header = append(header, "total_gpus")
	}
	for bin := range r.Load + 1 {
		header = append(header, strconv.Itoa(bin))
	}
	_, _ = out.WriteString(strings.Join(header, ",") + "\n") // Flush reports errors
	tune := string(appendNumber(nil, float64(r.Load)/100))
	for _, e := range r.Experiments {
		cells := []string{textCell(e.Workload), textCell(e.Policy), tune, strconv.FormatInt(e.Seed, 10)}
		if hasGPUs {
			cells = append(cells, strconv.Itoa(r.GPUs))
		}
		_ = labels.Write(cells) // a buffer cannot fail
		labels.Flush()
		line.Truncate(line.Len() - len("\n"))
		for _, v := range m.of(e) {
			line.Write(appendNumber(append(line.AvailableBuffer(), ','), v))
		}
		line.WriteByte('\n')
		_, _ = line.WriteTo(out)
	}
	return out.Flush()
}

// textCell keeps a spreadsheet from taking a name for a formula.
func textCell(name string) string {
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
		return "'" + name
	}
	return name
}

// appendNumber writes a float as Python does, and nothing for NaN.
func appendNumber(dst []byte, v float64) []byte {
	if math.IsNaN(v) {
		return dst
	}
	dst = strconv.AppendFloat(dst, v, 'f', -1, 64)
	if v == math.Trunc(v) {
		dst = append(dst, ".0"...)
	}
	return dst
}
