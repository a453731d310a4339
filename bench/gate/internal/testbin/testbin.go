// Package testbin builds a package's test binary in many layouts, and runs its
// benchmarks.
package testbin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	Cache   *Cache        // keeps layouts for later runs; may be nil

	// Set by the first link.
	linkerFlags string
	size        int64
	hash        string // of layout 0, if there is a cache

	mu    sync.Mutex
	paths map[int]string // of the layouts that exist
}

// Discover runs the benchmarks that match a -bench pattern once, which is the
// only way to learn the names of sub-benchmarks.
func (b *Binary) Discover(ctx context.Context, pattern string) ([]*results.Benchmark, error) {
	if err := b.Link(ctx, 0); err != nil {
		return nil, err
	}
	if b.size == 0 {
		return nil, nil // the build's constraints left no test files
	}
	found, err := b.run(ctx, Request{Benchtime: "1x", Count: 1}, pattern)
	if err != nil && !errors.Is(err, results.ErrEmpty) {
		return nil, fmt.Errorf("running the benchmarks of %s: %w", b.Label, err)
	}
	return found, nil
}

// A Request describes one process.
type Request struct {
	Layout    int
	Name      string
	Benchtime string  // as for go test: "100x" or "40ms"
	Count     int     // of runs
	Procs     int     // GOMAXPROCS; 0 means 1
	HeapScale float64 // multiplies GOGC; 0 means 1
}

// Run runs one benchmark in one process.
func (b *Binary) Run(ctx context.Context, r Request) (*results.Benchmark, error) {
	return b.runOne(ctx, r)
}

func (b *Binary) runOne(ctx context.Context, r Request, flags ...string) (*results.Benchmark, error) {
	found, err := b.run(ctx, r, exactly(r.Name), flags...)
	for _, benchmark := range found {
		if benchmark.Name == r.Name {
			return benchmark, nil
		}
	}
	return nil, fmt.Errorf("running %s of %s: %w", r.Name, b.Label, cmp.Or(err, results.ErrEmpty))
}

// exactly returns the -bench pattern for one name.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

func (b *Binary) run(ctx context.Context, r Request, pattern string, flags ...string) ([]*results.Benchmark, error) {
	// The binary's own -test.timeout does not cover benchmarks.
	ctx, cancel := context.WithTimeoutCause(ctx, b.Timeout, fmt.Errorf("no result after %v", b.Timeout))
	defer cancel()
	place := b.Source
	if gogc, err := strconv.ParseFloat(cmp.Or(os.Getenv("GOGC"), "100"), 64); err == nil && r.HeapScale > 0 {
		place.Env = append(slices.Clone(place.Env), fmt.Sprintf("GOGC=%.0f", gogc*r.HeapScale))
	}
	procs := strconv.Itoa(max(r.Procs, 1))
	out, err := place.Output(ctx, b.path(r.Layout), append(flags, "-test.run=^$", "-test.bench="+pattern, "-test.benchmem",
		"-test.cpu="+procs, "-test.benchtime="+r.Benchtime, "-test.count="+strconv.Itoa(r.Count), "-test.paniconexit0")...)
	if err != nil {
		return nil, err
	}
	file, err := results.Read("output", strings.NewReader(out))
	if err != nil {
		return nil, err
	}
	for _, found := range file.Benchmarks {
		if r.Procs <= 1 { // there is no GOMAXPROCS suffix then
			found.Name += found.Suffix
		}
		found.Suffix = ""
	}
	return file.Benchmarks, nil
}
