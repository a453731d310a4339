package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/files/textfile"
	"github.com/schedkern/schedkern/results"
)

// ReadFiles reads the named files into a report, each as [Report.Add] does.
func ReadFiles(paths ...string) (*Report, error) {
	r := new(Report)
	for _, path := range paths {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(r.Add(path, f), f.Close()); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Add reads a benchmark file, a hardware profile or a comparison's JSON, and
// tells which by its content. Errors start with name.
func (r *Report) Add(name string, in io.Reader) error {
	text, err := textfile.ReadAll(in, "MaxFileSize", results.MaxFileSize)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	var keys map[string]jsontext.Value
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	looksLikeJSON := decoder.PeekKind() == '{'
	jsonErr := json.UnmarshalDecode(decoder, &keys)

	switch has := func(key string) bool { return jsonErr == nil && keys[key] != nil }; {
	case has("cpu"):
		machine, err := hwprofile.Read(name, strings.NewReader(text))
		return keep(&r.Machines, machine, err)
	case has("outcome"):
		c, err := results.ReadComparison(name, strings.NewReader(text))
		return keep(&r.Comparisons, c, err)
	case has("machine"):
		return fmt.Errorf("%s: the JSON of `schedkern bench` has no samples; give the file that its --out writes", name)
	}
	f, err := results.Read(name, strings.NewReader(text))
	if errors.Is(err, results.ErrEmpty) && looksLikeJSON && jsonErr != nil {
		return fmt.Errorf("%s: %w", name, jsonErr)
	}
	return keep(&r.Files, f, err)
}

func keep[T any](list *[]T, item T, err error) error {
	if err == nil {
		*list = append(*list, item)
	}
	return err
}
