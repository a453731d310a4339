package drf

import (
	"math"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

// A rule is one version of Volcano's arithmetic, in both implementations.
type rule struct {
	reference drfref.Rule
	fast      drf.Rule

	// Both end what the rule's kernels have in common: their names and their summaries.
	suffix, under string
}

var (
	rule2020 = rule{reference: drfref.Volcano2020, fast: drf.Volcano2020}
	rule2026 = rule{drfref.Volcano2026, drf.Volcano2026, "_2026", ", by today's Volcano"}
)

// hasNamespaces reports whether upstream has a namespace order. If not, no input is drawn with one.
func (r rule) hasNamespaces() bool { return r.reference == drfref.Volcano2020 }

// minResource is the least total that counts under rule2026.
const minResource = 0.1

// shareOf is S as the laws speak of it, for a holding that is not in debt.
func (r rule) shareOf(total, held resources) (s float64) {
	for name, amount := range held {
		switch limit, listed := total[name]; {
		case limit < minResource && r.reference == drfref.Volcano2026: // skipped
		case limit > 0:
			s = max(s, amount/limit)
		case amount > 0 && (listed || !isScalar(name)):
			s = max(s, 1)
		}
	}
	return s
}

func (r rule) sharesOf(total resources, holdings map[string]resources) map[string]float64 {
	return lists.ToMap(lists.Keys(holdings), func(id string) (string, float64) { return id, r.shareOf(total, holdings[id]) })
}

// aroundMinResource are amounts on either side of both thresholds of rule2026.
var aroundMinResource = []float64{0.05, math.Nextafter(minResource, 0), minResource, math.Nextafter(minResource, 1), 0.5}
