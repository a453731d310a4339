package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

const savedVersion = 2

// A Saved is the file form of a suite's failure. The values replay it, and the
// input is for people. Version 1 has no values: its choices replay it, and the
// input shows whether they have changed meaning.
type Saved struct {
	Version int                        `json:"v"`
	Suite   string                     `json:"suite"`
	Law     string                     `json:"law"`
	Input   []string                   `json:"input"`
	Values  map[string]json.RawMessage `json:"values"`
	Choices []byte                     `json:"choices"`

	File string `json:"-"`
}

// Replaying yields the cases that replay the failures.
func Replaying(failures []*Saved) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for _, s := range failures {
			replay := stream.Replay
			if s.Version == 1 {
				replay = stream.ReplayV1
			}
			if !yield(Case{Stream: replay(stream.Decode(s.Choices)), Number: -1, Saved: s}) {
				return
			}
		}
	}
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN_-]`)

// FileName makes any name safe as that of a file.
func FileName(name string) string {
	const longest = 100
	safe := unsafeInFileName.ReplaceAllString(name, "-")
	if len(safe) > longest {
		return fmt.Sprintf("%s-%.4x", strings.ToValidUTF8(safe[:longest], ""), sha256.Sum256([]byte(name)))
	}
	return safe
}

// Write saves the failure in dir, and returns the name of its file.
func (s Saved) Write(dir string) (file string, err error) {
	s.Version = savedVersion
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(s); err != nil {
		return "", err
	}
	file = filepath.Join(dir, fmt.Sprintf("%s-%.4x.json", FileName(s.Law), sha256.Sum256(text.Bytes())))
	_, err = Keep(file, text.Bytes())
	return file, err
}

// Keep writes the file of a failure, whole or not at all. Such files are named
// by their content, so one that exists is left alone, and folders merge by copying.
func Keep(file string, data []byte) (created bool, err error) {
	if _, err := os.Stat(file); err == nil {
		return false, nil
	}
	return true, atomicfile.Write(file, data)
}

// Load reads the failures that are saved in dir, in the order of their names.
func Load(dir string) ([]*Saved, error) {
	if dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var failures []*Saved
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		saved, err := readSaved(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		failures = append(failures, saved)
	}
	return failures, nil
}

func readSaved(file string) (*Saved, error) {
	saved := &Saved{File: file}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	err = json.Unmarshal([]byte(text), saved)
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		return nil, fmt.Errorf("%s:%d: not a saved failure: %w", file, 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	switch {
	case saved.Version > savedVersion:
		return nil, fmt.Errorf("%s: the format is version %d, and this schedkern reads up to %d", file, saved.Version, savedVersion)
	case err != nil:
		return nil, fmt.Errorf("%s: not a saved failure: %w", file, err)
	case saved.Version < 1 || saved.Suite == "":
		return nil, fmt.Errorf(`%s: not a saved failure: it lacks "v" or "suite"`, file)
	case saved.Version > 1 && len(saved.Values) == 0:
		return nil, fmt.Errorf(`%s: not a saved failure: it lacks "values"`, file)
	}
	return saved, nil
}
