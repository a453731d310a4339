package volcano

import (
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
)

func TestCheckSize(t *testing.T) {
	const items = kernels.MaxItems
	for _, c := range []struct {
		resources, queues, jobs int
		limit                   string
	}{
		{2, items, items, ""}, {0, items + 1, 0, "MaxItems"}, {0, 0, items + 1, "MaxItems"},
		{64, 1, MaxCells/64 - 1, ""}, {64, 1, MaxCells / 64, "MaxCells"}, {65, 1, 1, "MaxResources"},
	} {
		err := checkSize(c.resources, c.queues, c.jobs)
		if (err == nil) != (c.limit == "") || err != nil && !strings.Contains(err.Error(), c.limit) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
