package testbin

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/tool"
)

func TestLinkerFlags(t *testing.T) {
	for toolchain, want := range map[string]string{
		"go1.24.9\namd64\n":            "-s -w",
		"go1.25.0\namd64\n":            "-s -w -funcalign=1",
		"go1.26.1 X:nodwarf5\narm64\n": "-s -w -funcalign=4",
		"devel go1.27-abcdef\namd64\n": "-s -w -funcalign=1",
		"go1.26.1\nppc64le\n":          "-s -w",
	} {
		if got := linkerFlags(toolchain); got != want {
			t.Errorf("%q: got %q, want %q", toolchain, got, want)
		}
	}
}

func TestLayoutsMoveFunctions(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module m\n\ngo 1.24\n",
		"m_test.go": `package m
import ("reflect"; "testing")
func BenchmarkWhere(b *testing.B) { b.ReportMetric(float64(reflect.ValueOf(BenchmarkWhere).Pointer()), "address") }`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	b := &Binary{Source: tool.Place{Dir: dir}, Dir: dir, Timeout: time.Minute}
	if err := b.Link(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	var addresses [2]float64
	for layout := range addresses {
		got, _, err := b.Run(t.Context(), layout, "BenchmarkWhere", "1x", 2)
		if err != nil || len(got.Runs) != 2 {
			t.Fatal(got, err)
		}
		addresses[layout], _ = got.Median("address")
	}
	if addresses[0] == addresses[1] {
		t.Errorf("the benchmark is at %.0f in both layouts", addresses[0])
	}
}
