package laws_test

import (
	"cmp"
	"testing"

	"github.com/schedkern/schedkern/internal/laws"
)

func TestWeakOrder(t *testing.T) {
	for name, c := range map[string]struct {
		compare func(x, y int) int
		lawful  bool
	}{
		"integers":       {cmp.Compare[int], true},
		"ties":           {func(x, y int) int { return cmp.Compare(x/2, y/2) }, true},
		"a difference":   {func(x, y int) int { return 2 * cmp.Compare(x/2, y/2) }, false},
		"never a tie":    {func(x, y int) int { return cmp.Or(cmp.Compare(x, y), -1) }, false},
		"never greater":  {func(x, y int) int { return min(cmp.Compare(x, y), 0) }, false},
		"neighbours tie": {func(x, y int) int { return (x - y) / 2 }, false},
		"a cycle":        {func(x, y int) int { return (x-y+4)%3 - 1 }, false},
	} {
		lawful := true
		for n := range 27 {
			x, y, z := n%3, n/3%3, n/9
			err := laws.WeakOrder(x, y, z, c.compare(x, y), c.compare)
			lawful = lawful && err == nil
		}
		if lawful != c.lawful {
			t.Errorf("%s: lawful is %t", name, lawful)
		}
	}
}
