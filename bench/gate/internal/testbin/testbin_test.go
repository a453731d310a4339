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

// binary returns that of a module with one test file.
func binary(t *testing.T, source string) *Binary {
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module m\n\ngo 1.25\n", "m_test.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return &Binary{Source: tool.Place{Dir: dir}, Dir: dir, Timeout: time.Minute}
}

func TestLayoutsMoveFunctions(t *testing.T) {
	b := binary(t, `package m
import ("reflect"; "testing")
func BenchmarkWhere(b *testing.B) { b.ReportMetric(float64(reflect.ValueOf(BenchmarkWhere).Pointer()), "address") }`)
	var addresses [2]float64
	for layout := range addresses {
		if err := b.Link(t.Context(), layout); err != nil {
			t.Fatal(err)
		}
		got, err := b.Run(t.Context(), Request{Layout: layout, Name: "BenchmarkWhere", Benchtime: "1x", Count: 2})
		if err != nil || len(got.Runs) != 2 {
			t.Fatal(got, err)
		}
		addresses[layout], _ = got.Median("address")
		path := b.path(layout)
		b.Unlink(layout)
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
	if addresses[0] == addresses[1] {
		t.Errorf("the benchmark is at %.0f in both layouts", addresses[0])
	}
}

func TestCoresHeapAndWaits(t *testing.T) {
	t.Setenv("GOGC", "200")
	b := binary(t, `package m
import ("runtime"; "runtime/debug"; "sync"; "testing"; "time")
func BenchmarkAlone(b *testing.B) {
	b.Run("n-3", func(b *testing.B) {
		b.ReportMetric(float64(runtime.GOMAXPROCS(0)), "procs")
		gogc := debug.SetGCPercent(-1)
		debug.SetGCPercent(gogc)
		b.ReportMetric(float64(gogc), "gogc")
	})
}
func BenchmarkFanOut(b *testing.B) {
	for b.Loop() {
		var workers sync.WaitGroup
		workers.Go(func() { time.Sleep(time.Millisecond) })
		workers.Wait()
	}
}`)
	if err := b.Link(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	r := Request{Name: "BenchmarkAlone/n-3", Benchtime: "20x", Count: 1, Procs: 3, HeapScale: 0.75}
	got, err := b.Run(t.Context(), r)
	if err != nil || got.Runs[0].Values["procs"] != 3 || got.Runs[0].Values["gogc"] != 150 {
		t.Errorf("%+v, %v", got, err)
	}
	if waits, err := b.Waits(t.Context(), r); waits != 0 || err != nil {
		t.Errorf("alone: %d waits, %v", waits, err)
	}
	r.Name = "BenchmarkFanOut"
	if waits, err := b.Waits(t.Context(), r); waits < 10 || err != nil {
		t.Errorf("20 fan-outs: %d waits, %v", waits, err)
	}
}
