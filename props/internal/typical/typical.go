// Package typical has what the generators share when they draw for a benchmark:
// the amounts and names of a healthy cluster.
package typical

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// Wanted reports whether a source is a benchmark's.
func Wanted(s *draw.Source) bool { return (*stream.Stream)(s).Bias().Typical() }

// Size is the source's size or, within one of the items that the size counts, a few.
func Size(s *draw.Source) int { return cmp.Or(s.Size(), 4) }

// Amounts, in the units of a [Scale].
const (
	LargestRequest = 4
	NodeCapacity   = 32
)

// A Scale has a unit for each resource: a core in millicores, 2 GiB in bytes,
// and one of anything else.
type Scale []unit

type unit struct {
	resource string
	worth    int64
}

// NewScale halves the units until an amount of so many is at most limit.
func NewScale(resources []string, units, limit int64) Scale {
	if units > limit {
		engine.Abort(fmt.Errorf("this size needs amounts up to %d, but the Shape's Max is %d; raise it, or give smaller props.Sizes", units, limit))
	}
	if len(resources) == 0 {
		resources = []string{"cpu", "memory", "gpu"}
	}
	var scale Scale
	for _, resource := range resources {
		worth := int64(1)
		switch {
		case resource == "cpu", resource == "vcore":
			worth = 1000
		case resource == "memory", strings.HasSuffix(resource, "storage"):
			worth = 2 << 30
		}
		for worth > limit/units {
			worth /= 2
		}
		scale = append(scale, unit{resource, worth})
	}
	return scale
}

// Each returns an amount of each resource, for which it asks the number of units.
func (sc Scale) Each(units func() int64) map[string]int64 {
	amounts := make(map[string]int64, len(sc))
	for _, u := range sc {
		amounts[u.resource] = u.worth * units()
	}
	return amounts
}

// Times returns so many units of each resource.
func (sc Scale) Times(units int64) map[string]int64 { return sc.Each(func() int64 { return units }) }

// Between draws from lo to hi units of each resource.
func (sc Scale) Between(s *draw.Source, lo, hi int64) map[string]int64 {
	return sc.Each(func() int64 { return s.Int64(lo, hi) })
}

// Request draws what one pod asks for.
func (sc Scale) Request(s *draw.Source) map[string]int64 {
	return sc.Each(func() int64 { return draw.OneOf[int64](s, 1, 2, LargestRequest) })
}

// Used draws what a node uses. Any request still fits.
func (sc Scale) Used(s *draw.Source) map[string]int64 {
	return sc.Between(s, NodeCapacity/4, NodeCapacity-LargestRequest)
}

// Priority draws one of a few classes, all below [TopPriority].
func Priority(s *draw.Source) int32 { return draw.OneOf[int32](s, 0, 100, 1000, 10_000) }

// TopPriority is a preemptor's.
const TopPriority = 100_000

// Busy is the error of a timed call that has done so many things, such as evictions.
func Busy(done int, err error) error {
	if err == nil && done == 0 {
		return engine.ErrSkip
	}
	return err
}

// Never is the Timed of a model that cannot be timed.
func Never[In any](why string) func(In) func() error {
	return func(In) func() error {
		engine.Abort(fmt.Errorf("this suite cannot be timed: %s", why))
		return nil
	}
}
