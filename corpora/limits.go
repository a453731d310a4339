package corpora

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/files/strictjson"
)

// Limits on one case, which keep decoding it within seconds and gigabytes.
const (
	MaxLine    = 64 << 20 // bytes of a line that [Read] accepts
	MaxMembers = 1 << 20  // keys of an object, or answers in "any_of", that [Parse] accepts
	MaxObjects = 1 << 23  // objects in an "in" that a kernel accepts
)

var errLongLine = fmt.Errorf("too large: the line is longer than MaxLine (%d MiB)", MaxLine>>20)

func checkSize(line []byte) error {
	if len(line) < 2*MaxMembers {
		return nil
	}
	size := strictjson.Measure(line)
	if most := max(size.Keys, size.TopItems); most > MaxMembers {
		return fmt.Errorf("too large: %d keys or answers in one place are more than MaxMembers (%d)", most, MaxMembers)
	}
	return nil
}
