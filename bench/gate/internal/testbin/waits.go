package testbin

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/pprof/profile"
)

// Waits runs a benchmark, and returns how often its goroutines waited for one
// another: on a channel, a lock or a WaitGroup.
func (b *Binary) Waits(ctx context.Context, r Request) (int, error) {
	path := filepath.Join(b.Dir, "block.pprof")
	defer func() { _ = os.Remove(path) }() // there may be none
	if _, err := b.runOne(ctx, r, "-test.blockprofile="+path); err != nil {
		return 0, err
	}
	data, _ := os.ReadFile(path)
	blocks, err := profile.ParseData(data)
	if err != nil {
		return 0, nil // a TestMain of its own making need not write a profile
	}
	waits := 0
	for _, s := range blocks.Sample {
		if !strings.HasPrefix(waiter(s), "testing.") {
			waits += int(s.Value[0])
		}
	}
	return waits, nil
}

// waiter names the function that called into the runtime or package sync.
func waiter(s *profile.Sample) string {
	for _, location := range s.Location {
		for _, line := range location.Line {
			if name := line.Function.Name; !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(name, "sync.") {
				return name
			}
		}
	}
	return ""
}
