package atomicfile_test

import (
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
