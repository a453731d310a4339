package props

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine/search"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

const savedVersion = 1

// A savedFailure is the file form of a failure. The choices replay it; the
// input is for people, and for noticing that the choices have changed meaning.
type savedFailure struct {
	Version int      `json:"v"`
	Suite   string   `json:"suite"`
	Law     Law      `json:"law"`
	Input   []string `json:"input"`
	Choices []byte   `json:"choices"`

	file string
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN_-]`)

func fileName(name string) string {
	const longest = 100
	safe := unsafeInFileName.ReplaceAllString(name, "-")
	if len(safe) > longest {
		return fmt.Sprintf("%s-%.4x", strings.ToValidUTF8(safe[:longest], ""), sha256.Sum256([]byte(name)))
	}
	return safe
}

func (r *runner) save(law Law, f *Failure) error {
	if r.dir == "" || f.File != "" {
		return nil
	}
	saved := savedFailure{
		Version: savedVersion, Suite: r.plan.name, Law: law,
		Input: strings.Split(f.Input, "\n"), Choices: stream.Encode(f.choices),
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(saved); err != nil {
		return err
	}
	file := filepath.Join(r.dir, fmt.Sprintf("%s-%.4x.json", fileName(string(law)), sha256.Sum256(saved.Choices)))
	if err := atomicfile.Write(file, []byte(text.String())); err != nil {
		return err
	}
	f.File = file
	return nil
}

// load reads the saved failures, in the order of their names.
func (r *runner) load() ([]savedFailure, error) {
	if r.dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(r.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var failures []savedFailure
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		saved, err := readSaved(filepath.Join(r.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		failures = append(failures, saved)
	}
	return failures, nil
}

func readSaved(file string) (savedFailure, error) {
	saved := savedFailure{file: file}
	data, err := os.ReadFile(file)
	if err != nil {
		return saved, err
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	err = json.Unmarshal([]byte(text), &saved)
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		return saved, fmt.Errorf("%s:%d: not a saved failure: %w", file, 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	switch {
	case saved.Version > savedVersion:
		return saved, fmt.Errorf("%s: the format is version %d, and this schedkern reads up to %d", file, saved.Version, savedVersion)
	case err != nil:
		return saved, fmt.Errorf("%s: not a saved failure: %w", file, err)
	case saved.Version < 1 || saved.Suite == "":
		return saved, fmt.Errorf(`%s: not a saved failure: it lacks "v" or "suite"`, file)
	}
	return saved, nil
}

func (r *runner) trySaved(ctx context.Context) error {
	failures, err := r.load()
	if err != nil {
		return err
	}
	for _, saved := range failures {
		choices := stream.Decode(saved.Choices)
		if input, _ := r.describe(choices); !slices.Equal(strings.Split(input, "\n"), saved.Input) {
			warning := fmt.Sprintf("%s no longer gives the input that it was saved with, because the generator or the types have changed. "+
				"Keep that input as an ordinary test, and delete the file. It was:\n    %s", saved.file, strings.Join(saved.Input, "\n    "))
			r.update(func() { r.result.Warnings = append(r.result.Warnings, warning) })
		}
		if err := r.examine(ctx, search.Replay(choices), origin{file: saved.file}); err != nil {
			return fmt.Errorf("%s: %w", saved.file, err)
		}
	}
	return nil
}
