package frag

import (
	"fmt"
	"math"

	"github.com/schedkern/schedkern/kernels"
)

// An Entry of a typical list is a pod and how often one like it arrives.
type Entry struct {
	Pod  Pod
	Freq float64
}

// A Table is a typical list, compiled so that a call costs a load or two for each
// partly used GPU of the node, however long the list is.
//
// It has a row of 9 kB for each model that the list names and each distinct CPU
// request. A list is kept as it is, and costs time in proportion to its length,
// if it has more than 4,000 entries, names more than 254 models, needs more than
// 4,096 rows, or has a pod that asks for a part of each of several GPUs.
type Table struct {
	list plainList
	grid *grid // nil if the list is not compiled
}

// NewTable compiles a typical list. It drops the entries whose frequency is not
// from 0 to 1. The rest need not sum to 1, and pods may repeat.
func NewTable(typical []Entry) (*Table, error) {
	if len(typical) > kernels.MaxItems {
		return nil, fmt.Errorf("%w: %d typical pods, MaxItems is %d", kernels.ErrTooLarge, len(typical), kernels.MaxItems)
	}
	list := make(plainList, 0, len(typical))
	for _, e := range typical {
		if e.Freq >= 0 && e.Freq <= 1 {
			list = append(list, e)
		}
	}
	return &Table{list: list, grid: compile(list)}, nil
}

// Fragmentation returns the thousandths of n's free GPU that a typical pod
// could not use, on average.
func (t *Table) Fragmentation(n *Node) float64 {
	g := t.grid
	if g == nil {
		return t.list.fragmentation(n)
	}
	return g.wasted(n, sumUsable(&g.usable[g.rowOf(g.kindOf(n), n.cpu)], n))
}

// Ratios returns the frequency of each class of typical pod on n.
func (t *Table) Ratios(n *Node) Ratios {
	if t.grid == nil {
		return t.list.ratios(n)
	}
	return t.grid.ratios(n, t.grid.locate(n))
}

// Amounts divides n's free GPU among the classes of typical pod. What a
// satisfied pod leaves stranded counts as [LackGPU].
func (t *Table) Amounts(n *Node) Amounts {
	if t.grid == nil {
		return t.list.amounts(n)
	}
	return t.grid.amounts(n, t.grid.locate(n))
}

// Score returns the best placement of p on n: the one that lowers n's
// fragmentation most, after rounding to a score. Of GPUs that earn the same
// score, a shared pod takes the lowest index.
func (t *Table) Score(n *Node, p *Pod) Placement {
	g := t.grid
	if g == nil {
		return t.settle(n, kindNone, p, new(math.NaN()))
	}
	kind := g.kindOf(n)
	if estimate := g.estimate(n, site{kind, g.rowOf(kind, n.cpu)}, p); estimate.code != undecided {
		return estimate
	}
	return t.settle(n, kind, p, new(math.NaN()))
}

// AppendScores appends [Table.Score] of each of pods on n, doing the work that
// depends on the node alone only once.
func (t *Table) AppendScores(dst []Placement, n *Node, pods []Pod) []Placement {
	at, before := t.locate(n), math.NaN()
	for i := range pods {
		placement := t.estimate(n, at, &pods[i])
		if placement.code == undecided {
			placement = t.settle(n, at.kind, &pods[i], &before)
		}
		dst = append(dst, placement)
	}
	return dst
}

func (t *Table) locate(n *Node) site {
	if t.grid == nil {
		return site{}
	}
	return t.grid.locate(n)
}

func (t *Table) estimate(n *Node, at site, p *Pod) Placement {
	if t.grid == nil {
		return Placement{undecided}
	}
	return t.grid.estimate(n, at, p)
}

// settle scores p on n by the definition itself. Before holds n's fragmentation
// in the plain order from one call to the next, and is NaN until it is needed.
func (t *Table) settle(n *Node, kind int32, p *Pod, before *float64) Placement {
	if !n.admits(p) {
		return n.refusal(p)
	}
	if math.IsNaN(*before) {
		*before = t.plainFragmentation(n, kind)
	}
	on := func(gpu int) int32 {
		after := *n
		after.take(p, gpu)
		return placed(sigmoid(*before-t.plainFragmentation(&after, kind)), tag(gpu)).code
	}
	if p.count == 0 {
		return Placement{on(-1)}
	}
	var best int32
	if n.idles > 0 {
		best = on(n.firstIdle())
	}
	for _, part := range n.used() {
		if part.free() >= p.milli {
			best = max(best, on(part.gpu()))
		}
	}
	return Placement{best}
}

func (t *Table) plainFragmentation(n *Node, kind int32) float64 {
	if t.grid == nil {
		return t.list.fragmentation(n)
	}
	return t.grid.plainFragmentation(n, kind)
}
