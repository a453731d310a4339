// Package testbin builds a package's test binary in many layouts, and runs its
// benchmarks.
package testbin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/tool"
	"github.com/schedkern/schedkern/results"
)

// A Binary is one side's test binary for one package, in any number of layouts.
// A layout is an order of its functions in memory.
type Binary struct {
	Label   string        // names the side and the package in errors
	Source  tool.Place    // the package's folder
	Dir     string        // a folder for the binaries alone
	Seed    uint32        // chooses the layouts
	LDFlags string        // more flags for the linker
	Timeout time.Duration // for one process

	linkerFlags string
	linked      int
}

// Link makes sure that the layouts from 0 up to the given one exist.
func (b *Binary) Link(ctx context.Context, layout int) error {
	if b.linkerFlags == "" {
		toolchain, err := b.Source.Output(ctx, "go", "env", "GOVERSION", "GOARCH")
		if err != nil {
			return fmt.Errorf("building %s: %w", b.Label, err)
		}
		b.linkerFlags = linkerFlags(toolchain)
	}
	for ; b.linked <= layout; b.linked++ {
		seed := int64(b.Seed) + int64(b.linked) + 1 // 0 would mean no shuffle
		ldflags := fmt.Sprintf("-ldflags=%s -randlayout=%d %s", b.linkerFlags, seed, b.LDFlags)
		// Stamping would run git status, which may write the index.
		_, err := b.Source.Output(ctx, "go", "test", "-c", "-vet=off", "-buildvcs=false", ldflags, "-o", b.path(b.linked), ".")
		if err != nil {
			return fmt.Errorf("building %s: %w", b.Label, err)
		}
	}
	return nil
}

// linkerFlags takes the lines of GOVERSION and GOARCH.
//
// Shuffling alone keeps each function on a 32-byte boundary, and so each loop at
// one offset from it: a line added before a loop would move it, for better or
// worse, in every layout alike. Where the linker can, functions go unaligned.
func linkerFlags(toolchain string) string {
	const quick = "-s -w" // symbols would double the time of a link
	words := strings.Fields(toolchain)
	switch {
	case len(words) < 2 || version.IsValid(words[0]) && version.Compare(words[0], "go1.25") < 0:
		return quick
	case words[len(words)-1] == "amd64":
		return quick + " -funcalign=1"
	case words[len(words)-1] == "arm64":
		return quick + " -funcalign=4"
	}
	return quick
}

func (b *Binary) path(layout int) string {
	name := filepath.Join(b.Dir, strconv.Itoa(layout)+".test")
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}

// Discover runs the benchmarks that match a -bench pattern once, which is the
// only way to learn the names of sub-benchmarks.
func (b *Binary) Discover(ctx context.Context, pattern string) ([]*results.Benchmark, error) {
	if err := b.Link(ctx, 0); err != nil {
		return nil, err
	}
	if _, err := os.Stat(b.path(0)); errors.Is(err, os.ErrNotExist) {
		return nil, nil // the build's constraints left no test files
	}
	found, err := b.run(ctx, 0, pattern, "1x", 1)
	if err != nil && !errors.Is(err, results.ErrEmpty) {
		return nil, fmt.Errorf("running the benchmarks of %s: %w", b.Label, err)
	}
	return found, nil
}

// Run runs one benchmark count times in one process, and reports how long the
// process took. The benchtime is as for go test: "100x" or "40ms".
func (b *Binary) Run(ctx context.Context, layout int, name, benchtime string, count int) (*results.Benchmark, time.Duration, error) {
	start := time.Now()
	found, err := b.run(ctx, layout, exactly(name), benchtime, count)
	for _, benchmark := range found {
		if benchmark.Name == name {
			return benchmark, time.Since(start), nil
		}
	}
	return nil, 0, fmt.Errorf("running %s of %s: %w", name, b.Label, cmp.Or(err, results.ErrEmpty))
}

// exactly returns the -bench pattern for one name.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

func (b *Binary) run(ctx context.Context, layout int, pattern, benchtime string, count int) ([]*results.Benchmark, error) {
	// The binary's own -test.timeout does not cover benchmarks.
	ctx, cancel := context.WithTimeoutCause(ctx, b.Timeout, fmt.Errorf("no result after %v", b.Timeout))
	defer cancel()
	out, err := b.Source.Output(ctx, b.path(layout), "-test.run=^$", "-test.bench="+pattern, "-test.benchmem",
		"-test.cpu=1", "-test.benchtime="+benchtime, "-test.count="+strconv.Itoa(count), "-test.paniconexit0")
	if err != nil {
		return nil, err
	}
	file, err := results.Read("output", strings.NewReader(out))
	if err != nil {
		return nil, err
	}
	for _, found := range file.Benchmarks { // with one CPU there is no GOMAXPROCS suffix
		found.Name, found.Suffix = found.Name+found.Suffix, ""
	}
	return file.Benchmarks, nil
}
