package volcano

import (
	"math"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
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

func TestEnoughIsTheLeastThatMeetsARequest(t *testing.T) {
	for request := 1.0; request <= MaxDividerAmount; request = math.Ceil(request * 1.3) {
		enough := enoughFor(request)
		if request-enough >= negligible || request-math.Nextafter(enough, 0) < negligible {
			t.Errorf("request %v: enough is %v", request, enough)
		}
	}
}

func TestDividerTakesOneEntitlementForFourColumns(t *testing.T) {
	columns := check.Must(resource.NewColumns("a", "b", "c", "d", "e"))
	if d := check.Must(NewDivider(columns, make([]Claim, 3), isa.Best)); len(d.filling.Entitlements) != 2*3 {
		t.Errorf("%d entitlements", len(d.filling.Entitlements))
	}
}
