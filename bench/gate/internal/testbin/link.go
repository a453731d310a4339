package testbin

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Link makes sure that a layout exists. Layout 0 must be the first. After that,
// different layouts may be linked at once.
func (b *Binary) Link(ctx context.Context, layout int) error {
	if b.path(layout) != "" {
		return nil
	}
	path, err := b.obtain(ctx, layout)
	if err != nil {
		return fmt.Errorf("building %s: %w", b.Label, err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.paths == nil {
		b.paths = map[int]string{}
	}
	b.paths[layout] = path
	return nil
}

// Unlink gives up the disk that a layout takes, unless the cache keeps it.
func (b *Binary) Unlink(layout int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.paths, layout)
	_ = os.Remove(filepath.Join(b.Dir, fileName(layout))) // at worst it goes with Dir
}

// Size returns the bytes of one layout, once one has been linked.
func (b *Binary) Size() int64 { return b.size }

func (b *Binary) path(layout int) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.paths[layout]
}

func fileName(layout int) string {
	if runtime.GOOS == "windows" {
		return strconv.Itoa(layout) + ".test.exe"
	}
	return strconv.Itoa(layout) + ".test"
}

// obtain returns the path of a layout, from the cache or newly linked.
func (b *Binary) obtain(ctx context.Context, layout int) (string, error) {
	path := filepath.Join(b.Dir, fileName(layout))
	if b.linkerFlags == "" {
		return path, b.linkFirst(ctx, path)
	}
	link := func(path string) error { return b.link(ctx, layout, path) }
	if b.Cache != nil {
		if kept, err := b.Cache.get(b.hash+"-"+fileName(layout), b.size, link); !errors.Is(err, errFull) {
			return kept, err
		}
	}
	return path, link(path)
}

// linkFirst never uses the cache. Go's builds are reproducible, so the hash of
// layout 0 stands for all that goes into the others: code, toolchain, flags and seed.
func (b *Binary) linkFirst(ctx context.Context, path string) error {
	toolchain, err := b.Source.Output(ctx, "go", "env", "GOVERSION", "GOARCH")
	if err != nil {
		return err
	}
	b.linkerFlags = linkerFlags(toolchain)
	if err := b.link(ctx, 0, path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) { // no test files, so no binary
		return nil
	} else if err != nil {
		return err
	}
	b.size = info.Size()
	if b.Cache != nil {
		b.hash, err = hashFile(path)
	}
	return err
}

func (b *Binary) link(ctx context.Context, layout int, path string) error {
	seed := int64(b.Seed) + int64(layout) + 1 // 0 would mean no shuffle
	ldflags := fmt.Sprintf("-ldflags=%s -randlayout=%d %s", b.linkerFlags, seed, b.LDFlags)
	// Stamping would run git status, which may write the index.
	_, err := b.Source.Output(ctx, "go", "test", "-c", "-vet=off", "-buildvcs=false", ldflags, "-o", path, ".")
	return err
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
