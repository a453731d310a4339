package frag

import (
	"fmt"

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
// It has a row for each model that the list names and each distinct CPU request.
// Past 4,000 entries or 4,096 rows, a measure takes time in proportion to the
// list, and past further limits so does a score; docs/kernels/frag.md has them.
type Table struct {
	list plainList
	grid *grid // nil if the list is not compiled
}

// NewTable compiles a typical list. It drops the entries whose frequency is not
// from 0 to 1. The rest need not sum to 1, and pods may repeat. More than
// [kernels.MaxItems] are refused with [kernels.ErrTooLarge].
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
	var r *row
	if g := t.grid; g != nil {
		if r = g.rowOf(g.kindOf(n.key, n.model), n.cpu); r.part != nil {
			return r.part.add(r.idle[n.idles], n) // inlined, unlike the rest
		}
	}
	return t.fragmentation(n, r)
}

// fragmentation takes what [Table.locate] returns.
func (t *Table) fragmentation(n *Node, r *row) float64 {
	if t.measures() {
		return r.fragmentation(n)
	}
	return t.plainFragmentation(n)
}

func (t *Table) measures() bool { return t.grid != nil && t.grid.measures }

// Ratios returns the frequency of each class of typical pod on n.
func (t *Table) Ratios(n *Node) Ratios {
	if !t.measures() {
		return t.list.ratios(n)
	}
	return t.grid.ratios(n, t.locate(n))
}

// Amounts divides n's free GPU among the classes of typical pod. What a
// satisfied pod leaves stranded counts as [LackGPU].
func (t *Table) Amounts(n *Node) Amounts {
	if !t.measures() {
		return t.plainAmounts(n)
	}
	return t.grid.amounts(n, t.locate(n))
}

// Score returns the best placement of p on n: the one that lowers n's
// fragmentation most, after rounding to a score. Of GPUs that earn the same
// score, a shared pod takes the lowest index.
func (t *Table) Score(n *Node, p *Pod) Placement { return t.score(n, nil, p) }

// AppendScores appends [Table.Score] of each of pods on n, doing the work that
// depends on the node alone only once.
func (t *Table) AppendScores(dst []Placement, n *Node, pods []Pod) []Placement {
	r := t.locate(n)
	for i := range pods {
		dst = append(dst, t.score(n, r, &pods[i]))
	}
	return dst
}

// score takes n's row, if the caller knows it.
func (t *Table) score(n *Node, r *row, p *Pod) Placement {
	if !n.Fits(p) || p.picky && (p.split() || !p.Accepts(n)) {
		return n.refusal(p)
	}
	if g := t.grid; g != nil {
		if r == nil {
			r = g.rowOf(g.kindOf(n.key, n.model), n.cpu)
		}
		if estimate := g.estimate(n, r, p); estimate.code != undecided {
			return estimate
		}
	}
	return t.scoreExactly(n, p)
}

// locate returns n's row, or nil if the list is not compiled.
func (t *Table) locate(n *Node) *row {
	if t.grid == nil {
		return nil
	}
	return t.grid.rowOf(t.grid.kindOf(n.key, n.model), n.cpu)
}
