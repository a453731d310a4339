package props

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/schedkern/schedkern/props/draw"
)

// A Shape says which clusters to generate; the zero Shape is a good start. Its
// methods are generators. They lean toward ties, exact fits and near misses,
// and toward empty, full, over-full and zero-sized nodes.
//
// For a [Benchmark] they draw healthy clusters, with lists of its size and not of
// MaxItems.
//
// The laws judge a function on all that is generated, so turn off what the
// function does not know about.
type Shape struct {
	// Resources are the names in use. The default is cpu, memory and gpu. A
	// case may use only some of them.
	Resources []string

	// Max bounds every amount, and the sum of what runs on a node. The default
	// is 2⁴⁰, a terabyte, except that a fifth of the usages and admissions
	// reach 2⁶³-1. Set it to fit a narrower type.
	Max int64

	// MaxItems bounds the length of lists. The default is 24; most are far shorter.
	MaxItems int

	NoOverfull   bool // nothing uses more than its capacity or total
	Weighted     bool // a usage has a weight from 0 to 1000, and not always 1
	NoGuarantees bool // every queue's guarantee is 0
	NoLimits     bool // every queue's limit is at least the capacity
	NoDemands    bool // every queue's demand is the capacity
}

const (
	ordinaryMax = 1 << 40
	huge        = 1 << 30 // from here on, a sum of two may overflow some integer
	maxWeight   = 1000
)

var defaultResources = []string{"cpu", "memory", "gpu"}

func (sh Shape) validate() error {
	if sh.Max < 0 || sh.MaxItems < 0 {
		return fmt.Errorf("the Shape's Max is %d and its MaxItems %d; neither may be negative", sh.Max, sh.MaxItems)
	}
	for i, name := range sh.Resources {
		if slices.Contains(sh.Resources[:i], name) {
			return fmt.Errorf("the Shape lists the resource %q twice", name)
		}
	}
	return nil
}

func (sh Shape) top() int64 { return cmp.Or(sh.Max, ordinaryMax) }

func (sh Shape) items() int { return cmp.Or(sh.MaxItems, 24) }

func (sh Shape) reachesHuge() bool { return sh.top() >= huge }

// narrowed is the shape of one case. In some, each amount fits in 32 bits and
// sums may not, which gets past a check of the input to the arithmetic behind it.
func (sh Shape) narrowed(s *draw.Source) Shape {
	if s.Chance(0.25) {
		sh.Max = min(sh.top(), math.MaxInt32)
	}
	return sh
}

// widened is like narrowed, for a case that may also test for 64-bit overflow.
func (sh Shape) widened(s *draw.Source) Shape {
	narrowed := sh.narrowed(s)
	if s.Chance(0.2) && sh.Max == 0 {
		narrowed.Max = math.MaxInt64
	}
	return narrowed
}

// inPlay draws the resources of one case. Exact fits are rare in many at once.
func (sh Shape) inPlay(s *draw.Source) []string {
	unused := slices.Clone(sh.Resources)
	if len(unused) == 0 {
		unused = slices.Clone(defaultResources)
	}
	return draw.List(s, 1, len(unused), func(int) string {
		i := s.Index(len(unused))
		name := unused[i]
		unused = slices.Delete(unused, i, i+1)
		return name
	})
}

// near draws an amount that is often at or around x, and otherwise below it or anywhere.
func (sh Shape) near(s *draw.Source, x int64) int64 {
	x = min(max(x, 0), sh.top())
	// One layout for every way, so that the shrinker can change the way alone.
	way, top := s.Index(8), sh.top()
	if way >= 2 {
		top = x
	}
	amount := s.Int64(0, top)
	switch way {
	case 5:
		return x
	case 6:
		return min(add(x, 1), sh.top())
	case 7:
		return max(x-1, 0)
	}
	return amount
}

func (sh Shape) amounts(s *draw.Source, resources []string) Resources {
	return draw.Map(s, resources, func(string) int64 { return s.Int64(0, sh.top()) })
}

func (sh Shape) amountsNear(s *draw.Source, resources []string, x Resources) Resources {
	return draw.Map(s, resources, func(name string) int64 { return sh.near(s, x[name]) })
}

func (sh Shape) used(s *draw.Source, resources []string, capacity Resources) Resources {
	used := sh.amountsNear(s, resources, capacity)
	if overfull := s.Chance(0.4); !overfull || sh.NoOverfull {
		for name, amount := range used {
			used[name] = min(amount, capacity[name])
		}
	}
	return used
}

// raised returns used with more of one resource.
func (sh Shape) raised(s *draw.Source, used, capacity Resources) Resources {
	used = maps.Clone(used)
	if len(capacity) > 0 {
		name := draw.OneOf(s, slices.Sorted(maps.Keys(capacity))...)
		top := max(sh.top(), capacity[name])
		if sh.NoOverfull {
			top = capacity[name]
		}
		used[name] = max(used[name], min(add(used[name], 1+s.Int64(0, max(max(capacity[name], 0)-used[name], 1)-1)), top))
	}
	return used
}
