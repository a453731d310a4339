package main

import (
	"math"
	"testing"
)

func TestSoftLimit(t *testing.T) {
	const mib, free = 1 << 20, math.MaxUint64
	for _, c := range []struct{ memory, space, want uint64 }{
		{2000 * mib, free, 1500 * mib},
		{free, 2000 * mib, 600 * mib},
		{400 * mib, 2000 * mib, 300 * mib},
		{free, 1000 * mib, 64 * mib},
	} {
		if got, ok := softLimit(c.memory, c.space, 1200*mib); uint64(got) != c.want || !ok {
			t.Errorf("%+v: %d, %v", c, got, ok)
		}
	}
	if got, ok := softLimit(free, free, 1200*mib); ok {
		t.Errorf("a limit of %d without a cap", got)
	}
}
