package frag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// A Recipe says how a history of pods becomes a typical list.
type Recipe struct {
	CPUPods   bool    // whether pods that ask for no GPU count
	Threshold int     // the percentage of the weight that the list must cover; 60 if not positive
	Step      int     // the list grows by so many shapes at a time; 10 if not positive
	GPUWeight float64 // if positive, a pod of k whole GPUs weighs 1 + k·GPUWeight, not 1
}

// PaperRecipe returns the recipe of the paper's experiments.
func PaperRecipe() Recipe { return Recipe{CPUPods: true, Threshold: 95, Step: 1} }

// Categories counts pods by the GPUs that they ask for: none, a part of one,
// one, two, four, eight, and any other number.
type Categories [7]int

// A Census counts pods by shape, which is everything that a [Pod] holds, to
// find the typical ones. The zero Census follows the zero [Recipe].
type Census struct {
	recipe     Recipe
	index      map[shape]int // into shapes
	shapes     []Entry       // with weights in place of frequencies
	weight     float64
	pods       int
	categories Categories
}

type shape struct {
	cpu          int64
	milli, count int
	models       string
}

// NewCensus returns an empty census. It refuses a GPUWeight that is not finite
// with [kernels.ErrOutOfRange].
func NewCensus(r Recipe) (*Census, error) {
	if !finite(r.GPUWeight) {
		return nil, fmt.Errorf("%w: GPU weight %v", kernels.ErrOutOfRange, r.GPUWeight)
	}
	return &Census{recipe: r}, nil
}

// Reset forgets all pods.
func (c *Census) Reset() {
	clear(c.index)
	*c = Census{recipe: c.recipe, index: c.index, shapes: c.shapes[:0]}
}

// Add counts one or more copies of p. It refuses to count more than
// [kernels.MaxItems] pods with [kernels.ErrTooLarge], and no copy or weights whose
// sum overflows with [kernels.ErrOutOfRange].
func (c *Census) Add(p *Pod, copies int) error {
	if copies < 1 {
		return fmt.Errorf("%w: %d copies of a pod", kernels.ErrOutOfRange, copies)
	}
	if copies > kernels.MaxItems-c.pods {
		return fmt.Errorf("%w: more pods than MaxItems, %d", kernels.ErrTooLarge, kernels.MaxItems)
	}
	if p.count > 0 || c.recipe.CPUPods {
		weight := 1.0
		if c.recipe.GPUWeight > 0 && p.milli == Whole {
			weight += float64(float64(p.count) * c.recipe.GPUWeight)
		}
		total := addCopies(c.weight, weight, copies)
		if !finite(total) {
			return fmt.Errorf("%w: the weights of the pods overflow", kernels.ErrOutOfRange)
		}
		e := c.entry(p)
		c.weight, e.Freq = total, addCopies(e.Freq, weight, copies)
		c.categories[category(p)] += copies
	}
	c.pods += copies
	return nil
}

// addCopies adds the copies one by one, which rounds differently from a product.
func addCopies(sum, weight float64, copies int) float64 {
	for range copies {
		sum += weight
	}
	return sum
}

func (c *Census) entry(p *Pod) *Entry {
	key := shape{p.cpu, p.milli, p.count, p.models}
	i, known := c.index[key]
	if !known {
		if c.index == nil {
			c.index = map[shape]int{}
		}
		i = len(c.shapes)
		c.index[key] = i
		c.shapes = append(c.shapes, Entry{Pod: *p})
	}
	return &c.shapes[i]
}

func category(p *Pod) int {
	switch {
	case p.count == 0:
		return 0
	case p.Shared():
		return 1
	}
	if i := slices.Index([]int{1, 2, 4, 8}, p.count); i >= 0 {
		return 2 + i
	}
	return 6
}

// Categories returns the numbers of pods that count, unweighted.
func (c *Census) Categories() Categories { return c.categories }

// AppendTypical appends the heaviest shapes, heaviest first, until they cover
// the recipe's threshold. Their frequencies sum to 1.
func (c *Census) AppendTypical(dst []Entry) []Entry {
	start := len(dst)
	dst = append(dst, c.shapes...)
	ranked := dst[start:]
	slices.SortFunc(ranked, func(a, b Entry) int {
		if byWeight := cmp.Compare(b.Freq, a.Freq); byWeight != 0 {
			return byWeight
		}
		return cmp.Or(compareRequests(&b.Pod, &a.Pod), strings.Compare(b.Pod.models, a.Pod.models))
	})
	kept, covered := c.cut(ranked)
	for i := range kept {
		ranked[i].Freq = ranked[i].Freq / c.weight / covered
	}
	return dst[:start+kept]
}

// cut returns how many of the ranked shapes are kept, and their part of the weight.
func (c *Census) cut(ranked []Entry) (kept int, covered float64) {
	threshold, step := cmp.Or(max(c.recipe.Threshold, 0), 60), cmp.Or(max(c.recipe.Step, 0), 10)
	target, sum := float64(threshold)*c.weight/100, 0.0
	for n := 1; n < len(ranked); n++ {
		sum += ranked[n-1].Freq
		if sum >= target && n%step == 0 {
			return n, sum / c.weight
		}
	}
	return len(ranked), 1
}

func compareRequests(a, b *Pod) int {
	return cmp.Or(cmp.Compare(a.cpu, b.cpu), cmp.Compare(a.milli, b.milli), cmp.Compare(a.count, b.count))
}
