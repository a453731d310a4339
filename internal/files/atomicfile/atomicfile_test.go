package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

func TestWriteReplacesAndLeavesNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "out.txt")
	for _, text := range []string{"the longer first text", "second"} {
		if err := atomicfile.Write(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != text {
			t.Errorf("read %q, want %q", got, text)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestErrorNamesTheFile(t *testing.T) {
	dir := t.TempDir()
	if err := atomicfile.Write(dir, nil); err == nil || !strings.Contains(err.Error(), dir) {
		t.Errorf("writing over a folder: %v", err)
	}
}

func TestAnErrorLeavesAllFilesAsTheyWere(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"in writing":  func(string) error { return errors.New("the disk is full") },
		"in renaming": func(path string) error { return os.MkdirAll(filepath.Join(path, "in the way"), 0o777) },
	} {
		dir := t.TempDir()
		old, fresh, last := filepath.Join(dir, "old"), filepath.Join(dir, "fresh"), filepath.Join(dir, "last")
		if err := atomicfile.Write(old, []byte("first run")); err != nil {
			t.Fatal(err)
		}
		second := atomicfile.Bytes([]byte("second run"))
		err := atomicfile.WriteAll(atomicfile.File{Path: old, Content: second}, atomicfile.File{Path: fresh, Content: second},
			atomicfile.File{Path: last, Content: func(io.Writer) error { return spoil(last) }})
		if err == nil || !strings.Contains(err.Error(), last) {
			t.Errorf("%s: error %v", name, err)
		}
		_ = os.RemoveAll(last)
		files, _ := os.ReadDir(dir)
		if got, _ := os.ReadFile(old); string(got) != "first run" || len(files) != 1 {
			t.Errorf("%s: the old file has %q, and the folder %v", name, got, files)
		}
	}
}
