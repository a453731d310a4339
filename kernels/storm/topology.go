package storm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// A Component is a spout or a bolt. An id that starts with two underscores marks
// a system component, which has no inputs and is nobody's input.
type Component struct {
	ID        string
	Spout     bool
	Executors int64 // placed ones included
	Inputs    []int // the components that it reads from; cycles and repeats are allowed

	// Request is what each executor asks for, in whole numbers below 2⁵³.
	Request []float64
}

func isSystem(id string) bool { return strings.HasPrefix(id, "__") }

// A Topology is a graph of components, which keep their indices.
type Topology struct {
	columns          Columns
	executors        []int64
	requests         matrix
	shapeOf          []int // by component; equal requests have one shape
	shapes           int
	neighbours       [][]int // by component, in id order
	ordinary, system []int   // in id order
	hasSpout         bool

	idList
	inputs []input
	linked []int // the memory of neighbours

	pending []int64
	centres []centre
	ring    []int
	queue   []int
}

// An input says that one component reads from another.
type input struct{ reader, source int }

// NewTopology returns a topology that has loaded the components, if there are any:
// see [Topology.Load]. One that is only to be ordered can use the zero [Columns] and
// no requests.
func NewTopology(columns Columns, components []Component) (*Topology, error) {
	t := &Topology{columns: columns}
	if err := t.Load(len(components), func(i int) (Component, error) { return components[i], nil }); err != nil {
		return nil, err
	}
	return t, nil
}

// Load replaces the components with n others, whose ids must differ.
//
// It refuses a bad component with [kernels.ErrOutOfRange], and more than
// [kernels.MaxItems], [MaxCells] or [MaxExecutors] with [kernels.ErrTooLarge].
// The topology is then empty.
func (t *Topology) Load(n int, component func(i int) (Component, error)) error {
	err := t.load(n, component)
	if err != nil {
		t.reset(0)
	}
	return err
}

func (t *Topology) load(n int, component func(i int) (Component, error)) error {
	if err := t.columns.checkRows(n, "components", "MaxItems", kernels.MaxItems); err != nil {
		return err
	}
	t.reset(n)
	for i := range n {
		c, err := component(i)
		if err != nil {
			return fmt.Errorf("component %d: %w", i, err)
		}
		if err := t.add(i, &c); err != nil {
			return fmt.Errorf("%w: component %q: %w", kernels.ErrOutOfRange, c.ID, err)
		}
	}
	for _, in := range t.inputs {
		if isSystem(t.ids[in.reader]) || isSystem(t.ids[in.source]) {
			return fmt.Errorf("%w: component %q: cannot read from component %d", kernels.ErrOutOfRange, t.ids[in.reader], in.source)
		}
	}
	if err := t.sort("component"); err != nil {
		return err
	}
	if n > 0 && slices.Max(t.executors) > MaxExecutors {
		return tooMany("executors in a component", "MaxExecutors", MaxExecutors)
	}
	for _, c := range t.byID {
		if isSystem(t.ids[c]) {
			t.system = append(t.system, c)
		} else {
			t.ordinary = append(t.ordinary, c)
		}
	}
	t.link()
	t.numberShapes(t.byID)
	return nil
}

// reset makes room for n components.
func (t *Topology) reset(n int) {
	t.resize(n)
	t.requests.reset(n, t.columns.width())
	t.executors, t.pending, t.shapeOf = scratch.Resized(t.executors, n), scratch.Resized(t.pending, n), scratch.Resized(t.shapeOf, n)
	t.ordinary, t.system = slices.Grow(t.ordinary[:0], n), slices.Grow(t.system[:0], n)
	t.neighbours, t.inputs, t.shapes, t.hasSpout = scratch.Resized(t.neighbours, n), t.inputs[:0], 0, false
}

func (t *Topology) add(i int, c *Component) error {
	if c.Executors < 0 {
		return fmt.Errorf("%d executors", c.Executors)
	}
	if len(c.Request) != t.columns.Len() || !all(c.Request, isWhole) {
		return fmt.Errorf("request %v is not %d whole numbers in [0, 2^53)", c.Request, t.columns.Len())
	}
	for _, source := range c.Inputs {
		if uint(source) >= uint(len(t.ids)) {
			return fmt.Errorf("cannot read from component %d", source)
		}
		t.inputs = append(t.inputs, input{i, source})
	}
	t.ids[i], t.executors[i] = c.ID, c.Executors
	copy(t.requests.row(i), c.Request)
	t.hasSpout = t.hasSpout || c.Spout && !isSystem(c.ID)
	return nil
}

// numberShapes takes a list of all the components, and reorders it.
func (t *Topology) numberShapes(components []int) {
	compare := func(a, b int) int { return slices.Compare(t.requests.row(a), t.requests.row(b)) }
	slices.SortFunc(components, compare)
	for i, c := range components {
		if i == 0 || compare(components[i-1], c) != 0 {
			t.shapes++
		}
		t.shapeOf[c] = t.shapes - 1
	}
}

// link finds the neighbours. Each component's are listed by their places in id
// order, so that they sort as numbers.
func (t *Topology) link() {
	degree, place := t.pending, t.keys // both are free during a load
	clear(degree)
	for _, in := range t.inputs {
		degree[in.reader]++
		degree[in.source]++
	}
	t.linked = scratch.Resized(t.linked, 2*len(t.inputs))
	free := t.linked
	for i, c := range t.byID {
		place[c], t.neighbours[c], free = uint64(i), free[:0], free[degree[c]:]
	}
	for _, in := range t.inputs {
		t.neighbours[in.reader] = append(t.neighbours[in.reader], int(place[in.source]))
		t.neighbours[in.source] = append(t.neighbours[in.source], int(place[in.reader]))
	}
	for c, list := range t.neighbours {
		slices.Sort(list)
		for i := range list {
			list[i] = t.byID[list[i]]
		}
		t.neighbours[c] = slices.Compact(list)
	}
}
