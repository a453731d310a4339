package laws_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/schedkern/schedkern/internal/laws"
)

// cores is the room of a node, for a request of 4.
type cores int

func (c cores) Fits() bool     { return c >= 4 }
func (c cores) String() string { return fmt.Sprint(int(c), " cores") }

func (c cores) Shortage() error {
	if c.Fits() {
		return nil
	}
	return errors.New("it lacks cores")
}

func part(queue string, weight int64, amount float64) laws.Part {
	return laws.Part{Queue: queue, Weight: weight, Guarantee: 2, Demand: 9, Limit: 8, Amount: amount, Slack: 0.25}
}

// Each law is tried on the two sides of its boundary.
func TestBoundaries(t *testing.T) {
	share := func(using int, share float64) laws.Share[int] { return laws.Share[int]{Using: using, Share: share} }
	leaving := func(c cores) func(string) laws.Room { return func(string) laws.Room { return c } }
	small := func(i int) bool { return i < 2 }
	for _, c := range []struct {
		holds, broken error
		message       string
	}{
		{laws.Sorted([]int{1, 1, 2}, cmp.Compare), laws.Sorted([]int{1, 3, 2}, cmp.Compare), "3 is listed before 2, which comes first"},
		{laws.Distinct([]string{"a", "A"}), laws.Distinct([]string{"a", "b", "a"}), `"a" is listed twice`},
		{laws.Permutation([]int{1, 0}, 2, small), laws.Permutation([]int{1, 2}, 2, small), "2 does not belong in the order"},
		{laws.Permutation(nil, 0, small), laws.Permutation([]int{1}, 2, small), "the order lists 1 items, not 2"},
		{laws.Permutation([]int{0}, 1, small), laws.Permutation([]int{1, 1}, 2, small), "1 is listed twice"},
		{laws.NotNegative(0), laws.NotNegative(math.NaN()), "the share is NaN"},
		{
			laws.Monotone(share(1, 0.5), share(2, 0.5), cmp.Less), laws.Monotone(share(1, 0.5), share(2, 0.4), cmp.Less),
			"using 1 is a share of 0.5, but using 2 is only 0.4",
		},
		{laws.Sufficient(cores(4)), laws.Sufficient(cores(3)), "they are evicted in vain: with them gone, it lacks cores"},
		{
			laws.Minimal([]string{"a"}, leaving(3)), laws.Minimal([]string{"a"}, leaving(4)),
			`"a" can be put back: the request fits in the 4 cores that is then free`,
		},
		{laws.WithinLimit(part("a", 1, 8.25)), laws.WithinLimit(part("a", 1, 8.5)), "a gets 8.5, over its limit of 8"},
		{laws.Guaranteed(part("a", 1, 1.75)), laws.Guaranteed(part("a", 1, 1.5)), "a gets 1.5, though it wants 9 and is guaranteed 2"},
		{laws.WithinCapacity(11, 10, 1), laws.WithinCapacity(1e7+10, 10, 1), "the parts exceed the capacity of 10 by 10000000"},
		{laws.NoWaste(part("a", 1, 7), 1, 1), laws.NoWaste(part("a", 1, 7), 2, 1), "2 is left over, while a gets 7 and wants more"},
		{laws.NoWaste(part("a", 1, 7.75), 2, 1), laws.NoWaste(part("a", 1, 7.5), 2, 1), "2 is left over, while a gets 7.5 and wants more"},
		{
			laws.Fair(part("a", 1, 3), part("b", 2, 6.75)), laws.Fair(part("a", 1, 3), part("b", 2, 7)),
			"b gets 7 with weight 2, while a gets 3 with weight 1 and wants more",
		},
	} {
		if c.holds != nil || c.broken == nil || c.broken.Error() != c.message {
			t.Errorf("got %v and %v, want nil and %s", c.holds, c.broken, c.message)
		}
	}
}
