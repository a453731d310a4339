package results

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/schedkern/schedkern/internal/files/textfile"
)

// MaxFileSize is the size in bytes of the largest file that can be read.
const MaxFileSize = 64 << 20

// Errors that [Read] wraps, with the file's name and, for a failure, its line.
var (
	ErrEmpty  = errors.New("no benchmark results")
	ErrFailed = errors.New("the run failed")
)

// ReadFile is [Read] on the named file.
func ReadFile(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return Read(path, f)
}

// Read reads the output of "go test -bench", plain or -json, in UTF-8 or
// UTF-16, among any log lines. It refuses a file that has no results, records
// a failure, or holds a result that cannot be read. Errors start with name.
func Read(name string, r io.Reader) (*File, error) {
	text, err := textfile.ReadAll(r, "MaxFileSize", MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	clean, err := sift(text, name)
	if err != nil {
		return nil, err
	}
	f, err := parse(clean, name)
	if err != nil {
		return nil, err
	}
	if len(f.Benchmarks) == 0 {
		return nil, fmt.Errorf("%s: %w", name, ErrEmpty)
	}
	f.splitSuffix()
	return f, nil
}

// A key tells benchmarks apart.
type key struct{ pkg, name string }

// parse groups the results of text, which is in the strict format.
func parse(text, name string) (*File, error) {
	f := &File{Name: name}
	seen := make(map[key]*Benchmark)
	firstRun := make(map[key]string)
	hardware := make(map[string]string)
	units := make(map[string]Metric)
	in := benchfmt.NewReader(strings.NewReader(text), name)
	for in.Scan() {
		switch line := in.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, line
		case *benchfmt.UnitMetadata:
			if err := declare(units, line); err != nil {
				return nil, err
			}
		case *benchfmt.Result:
			keepSpelling(units, line)
			run, err := newRun(line)
			if err != nil {
				return nil, err
			}
			k := key{line.GetConfig("pkg"), "Benchmark" + line.Name.String()}
			if seen[k] == nil {
				seen[k] = &Benchmark{Name: k.name, Config: configOf(line)}
				f.Benchmarks = append(f.Benchmarks, seen[k])
				firstRun[k] = line.GetConfig(runKey)
			}
			if line.GetConfig(runKey) != firstRun[k] {
				f.warn("%s repeats a benchmark in several runs of go test, which are taken as one: was it appended to by mistake?", name)
			}
			f.warnOfHardware(line, hardware)
			seen[k].Runs = append(seen[k].Runs, run)
		}
	}
	for _, b := range f.Benchmarks {
		if len(units) > 0 {
			b.Units = units
		}
	}
	return f, in.Err()
}

// declare enters one key of a Unit line.
func declare(units map[string]Metric, line *benchfmt.UnitMetadata) error {
	m := units[line.Unit]
	m.Unit = line.OrigUnit
	switch {
	case line.Key == "better" && (line.Value == higher || line.Value == lower):
		m.Better = line.Value
	case line.Key == "assume" && (line.Value == "exact" || line.Value == "nothing"):
		m.Exact = line.Value == "exact"
	case line.Key == "better" || line.Key == "assume":
		file, number := line.Pos()
		return fmt.Errorf("%s:%d: %s=%.100s: a Unit line takes better=higher or lower, and assume=exact or nothing", file, number, line.Key, line.Value)
	}
	units[line.Unit] = m
	return nil
}

// keepSpelling notes the units that reading converts, such as p99-ns to p99-sec.
func keepSpelling(units map[string]Metric, line *benchfmt.Result) {
	for _, v := range line.Values {
		if _, known := units[v.Unit]; !known && v.OrigUnit != "" && v.OrigUnit != v.Unit && v.Unit != SecPerOp {
			units[v.Unit] = Metric{Unit: v.OrigUnit}
		}
	}
}

func configOf(line *benchfmt.Result) map[string]string {
	config := make(map[string]string, len(line.Config))
	for _, c := range line.Config {
		config[c.Key] = string(c.Value)
	}
	delete(config, runKey)
	return config
}

// hardwareKeys are the configuration that the testing package prints of a machine.
var hardwareKeys = []string{"cpu", "goarch", "goos"}

// warnOfHardware compares a result's hardware with the first that the file named.
func (f *File) warnOfHardware(line *benchfmt.Result, first map[string]string) {
	for _, key := range hardwareKeys {
		value := line.GetConfig(key)
		if first[key] == "" {
			first[key] = value
		} else if value != "" && value != first[key] {
			f.warn("the hardware differs within %s: %s is %q, and later something else", f.Name, key, first[key])
		}
	}
}

func (f *File) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

func newRun(line *benchfmt.Result) (Run, error) {
	run := Run{Iterations: line.Iters, Values: make(map[string]float64, len(line.Values))}
	for _, v := range line.Values {
		value, unit := benchunit.Tidy(v.Value, v.Unit) // the reader leaves a zero's unit as written
		finite := !math.IsNaN(value) && !math.IsInf(value, 0)
		standard := unit == SecPerOp || unit == BytesPerOp || unit == AllocsPerOp
		if standard && (!finite || value < 0) {
			file, number := line.Pos()
			return Run{}, fmt.Errorf("%s:%d: %v %s is not a measurement", file, number, value, unit)
		}
		if finite { // a benchmark's own metric may well be 0/0
			run.Values[unit] = value
		}
	}
	return run, nil
}

var procsSuffix = regexp.MustCompile(`-\d+$`)

// splitSuffix moves an ending that all names share to their Suffix fields.
func (f *File) splitSuffix() {
	suffix := procsSuffix.FindString(f.Benchmarks[0].Name)
	for _, b := range f.Benchmarks {
		if !strings.HasSuffix(b.Name, suffix) {
			return
		}
	}
	for _, b := range f.Benchmarks {
		b.Name, b.Suffix = strings.TrimSuffix(b.Name, suffix), suffix
	}
}
