package storm

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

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

func (c Component) system() bool { return strings.HasPrefix(c.ID, "__") }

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

	pending []int64
	centres []centre
	ring    []int
	queue   []int
}

// A centre is a component with its 128-bit weight.
type centre struct {
	component int
	high, low uint64
}

var errTooManyPending = tooMany("pending executors", "MaxItems", kernels.MaxItems)

// NewTopology copies the components, whose ids must differ. A topology that is
// only to be ordered can use the zero [Columns] and no requests.
//
// It refuses a bad component with [kernels.ErrOutOfRange], and more than
// [kernels.MaxItems], [MaxCells] or [MaxExecutors] with [kernels.ErrTooLarge].
func NewTopology(columns Columns, components []Component) (*Topology, error) {
	n := len(components)
	if err := columns.checkRows(n, "components", "MaxItems", kernels.MaxItems); err != nil {
		return nil, err
	}
	byID, err := sortByID("component", components, func(c Component) string { return c.ID })
	if err != nil {
		return nil, err
	}
	t := &Topology{
		columns:   columns,
		executors: make([]int64, n),
		requests:  newMatrix(n, columns.width()),
		pending:   make([]int64, n),
	}
	for _, i := range byID {
		if err := t.add(components, i); err != nil {
			return nil, fmt.Errorf("%w: component %q: %w", kernels.ErrOutOfRange, components[i].ID, err)
		}
	}
	if n > 0 && slices.Max(t.executors) > MaxExecutors {
		return nil, tooMany("executors in a component", "MaxExecutors", MaxExecutors)
	}
	t.link(components)
	t.numberShapes(byID)
	return t, nil
}

func (t *Topology) add(components []Component, i int) error {
	c := components[i]
	if c.Executors < 0 {
		return fmt.Errorf("%d executors", c.Executors)
	}
	if len(c.Request) != t.columns.Len() || !all(c.Request, isWhole) {
		return fmt.Errorf("request %v is not %d whole numbers in [0, 2^53)", c.Request, t.columns.Len())
	}
	for _, input := range c.Inputs {
		if uint(input) >= uint(len(components)) || c.system() || components[input].system() {
			return fmt.Errorf("cannot read from component %d", input)
		}
	}
	t.executors[i] = c.Executors
	copy(t.requests.row(i), c.Request)
	if c.system() {
		t.system = append(t.system, i)
	} else {
		t.ordinary = append(t.ordinary, i)
		t.hasSpout = t.hasSpout || c.Spout
	}
	return nil
}

// numberShapes takes a list of all the components, and reorders it.
func (t *Topology) numberShapes(components []int) {
	compare := func(a, b int) int { return slices.Compare(t.requests.row(a), t.requests.row(b)) }
	slices.SortFunc(components, compare)
	t.shapeOf = make([]int, len(components))
	for i, c := range components {
		if i == 0 || compare(components[i-1], c) != 0 {
			t.shapes++
		}
		t.shapeOf[c] = t.shapes - 1
	}
}

// link finds the neighbours. Each component, in id order, adds itself to those
// that it is joined to, so the lists come out sorted with repeats side by side.
func (t *Topology) link(components []Component) {
	joined := make([][]int, len(components))
	for i, c := range components {
		for _, input := range c.Inputs {
			joined[i] = append(joined[i], input)
			joined[input] = append(joined[input], i)
		}
	}
	t.neighbours = make([][]int, len(components))
	for _, c := range t.ordinary {
		for _, d := range joined[c] {
			t.neighbours[d] = append(t.neighbours[d], c)
		}
	}
	for c := range t.neighbours {
		t.neighbours[c] = slices.Compact(t.neighbours[c])
	}
}

// AppendOrder appends to dst the component of each pending executor, in the
// order in which Storm places them, leaving out system components. Placed counts
// the executors of each component that already run; nil means none.
//
// A topology without an ordinary spout is refused with [ErrNoSpout], bad counts
// with [kernels.ErrOutOfRange], and more than [kernels.MaxItems] pending executors
// with [kernels.ErrTooLarge].
func (t *Topology) AppendOrder(dst []int, placed []int64) ([]int, error) {
	if placed != nil && len(placed) != len(t.executors) {
		return dst, kernels.ErrOutOfRange
	}
	copy(t.pending, t.executors)
	for c, n := range placed {
		if !t.markPlaced(c, n) {
			return dst, kernels.ErrOutOfRange
		}
	}
	if t.countPending() > kernels.MaxItems {
		return dst, errTooManyPending
	}
	if !t.hasSpout {
		return dst, ErrNoSpout
	}
	return t.drainOrdinary(dst), nil
}

// markPlaced reports whether c has n more pending executors, and takes them off.
func (t *Topology) markPlaced(c int, n int64) bool {
	if uint(c) >= uint(len(t.pending)) || n < 0 || n > t.pending[c] {
		return false
	}
	t.pending[c] -= n
	return true
}

func (t *Topology) countPending() (sum int64) {
	for _, n := range t.pending {
		sum += n
	}
	return sum
}

// drainAll returns the whole queue of a schedule, in scratch memory.
func (t *Topology) drainAll() []int {
	t.queue = t.drainOrdinary(t.queue[:0])
	for _, c := range t.system {
		for range t.pending[c] {
			t.queue = append(t.queue, c)
		}
	}
	return t.queue
}

func (t *Topology) drainOrdinary(dst []int) []int {
	t.centres = t.centres[:0]
	for _, c := range t.ordinary {
		var around int64
		for _, d := range t.neighbours[c] {
			around += t.executors[d]
		}
		high, low := bits.Mul64(uint64(t.executors[c]), uint64(around))
		t.centres = append(t.centres, centre{c, high, low})
	}
	slices.SortStableFunc(t.centres, func(a, b centre) int {
		return cmp.Or(cmp.Compare(b.high, a.high), cmp.Compare(b.low, a.low))
	})
	for _, c := range t.centres {
		dst = t.drainRing(dst, c.component)
	}
	return dst
}

// drainRing goes round a centre and its neighbours until none has an executor
// pending. Those that run out leave the ring, so no lap is wasted on them.
func (t *Topology) drainRing(dst []int, centre int) []int {
	t.ring = append(append(t.ring[:0], centre), t.neighbours[centre]...)
	if t.executors[centre] > 0 {
		slices.SortStableFunc(t.ring[1:], func(a, b int) int { return cmp.Compare(t.executors[a], t.executors[b]) })
	}
	for ring := t.ring; len(ring) > 0; {
		left := ring[:0]
		for _, c := range ring {
			if t.pending[c] > 0 {
				t.pending[c]--
				dst = append(dst, c)
				left = append(left, c)
			}
		}
		ring = left
	}
	return dst
}
