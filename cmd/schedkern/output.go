package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/schedkern/schedkern/internal/files/atomicfile"
	"github.com/schedkern/schedkern/internal/files/strictjson"
)

// writeJSON prints the output of --json. Each such value has a "version" key.
func writeJSON[T any](w io.Writer, value T) error {
	// These keep the bytes that version 1 has always had.
	return strictjson.WriteIndented(w, value, json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
		jsontext.EscapeForJS(true), jsontext.PreserveRawStrings(true))
}

// A progressBar shows long work on a terminal, and nothing anywhere else.
// Several goroutines may update it.
type progressBar struct {
	mu  sync.Mutex
	bar *progressbar.ProgressBar
}

func newProgressBar(stderr io.Writer, label string) *progressBar {
	if f, ok := stderr.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		return &progressBar{}
	}
	return &progressBar{bar: progressbar.NewOptions(1,
		progressbar.OptionSetWriter(stderr),
		progressbar.OptionSetDescription(label),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// update shows that done of total steps are finished.
func (p *progressBar) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil && done < total {
		if total != p.bar.GetMax() {
			p.bar.ChangeMax(total)
		}
		_ = p.bar.Set(done)
	}
}

// clear wipes the bar so that text can be printed. The next update draws it again.
func (p *progressBar) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// save puts what write writes into a file, whole or not at all. An empty path
// is a flag that was not given.
func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var b bytes.Buffer
	if err := write(&b); err != nil {
		return err
	}
	return atomicfile.Write(path, b.Bytes())
}

// checkOutputs finds out, before any long work, whether [save] would fail on a
// path, or destroy one of the inputs or another output.
func checkOutputs(inputs []string, paths ...string) error {
	for i, path := range paths {
		if path == "" {
			continue
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
		if slices.ContainsFunc(paths[:i], func(other string) bool { return other != "" && sameOutput(path, other) }) {
			return fmt.Errorf("%s is named for two outputs, and one would be lost", path)
		}
		target, _ := os.Stat(path)
		for _, input := range inputs {
			if source, err := os.Stat(input); err == nil && source.Mode().IsRegular() && os.SameFile(source, target) {
				return fmt.Errorf("%s is an input, and would be overwritten", path)
			}
		}
	}
	return nil
}

// sameOutput reports whether two paths, whose folders exist, name one regular file.
func sameOutput(a, b string) bool {
	x, _ := os.Stat(a)
	y, _ := os.Stat(b)
	if x != nil || y != nil {
		return os.SameFile(x, y) && x.Mode().IsRegular()
	}
	x, _ = os.Stat(filepath.Dir(a))
	y, _ = os.Stat(filepath.Dir(b))
	return os.SameFile(x, y) && filepath.Base(a) == filepath.Base(b)
}
