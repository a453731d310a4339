package corpora

import (
	"compress/gzip"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"iter"
)

//go:embed vectors findings workloads
var builtin embed.FS

// Vectors yields a family's recorded cases: the answers of its upstream code,
// corrected where that has a defect.
func Vectors(family string) iter.Seq2[Line, error] {
	return readBuiltin("vectors/"+family+".jsonl", true)
}

// Findings yields the cases, if any, on which fuzzing has caught one of a
// family's own versions out. They are kept as regression tests.
func Findings(family string) iter.Seq2[Line, error] {
	return readBuiltin("findings/"+family+".jsonl", false)
}

func readBuiltin(path string, required bool) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		f, err := builtin.Open(path)
		if err == nil {
			Read(path, f)(yield)
		} else if required || !errors.Is(err, fs.ErrNotExist) {
			yield(Line{}, err)
		}
	}
}

// Workload returns the case with the given id among the inputs on which a
// family is timed.
func Workload(family, id string) (Case, error) {
	path := "workloads/" + family + ".jsonl.gz"
	f, err := builtin.Open(path)
	if err != nil {
		return Case{}, err
	}
	text, err := gzip.NewReader(f)
	if err != nil {
		return Case{}, fmt.Errorf("%s: %w", path, err)
	}
	for line, err := range Read(path, text) {
		if err != nil || line.ID == id {
			return line.Case, err
		}
	}
	return Case{}, fmt.Errorf("%s has no case %q", path, id)
}
