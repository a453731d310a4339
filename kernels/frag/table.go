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

// A Table is a typical list, compiled so that a call costs a few loads for each
// partly used GPU of the node and a binary search over the list's CPU requests.
//
// Three kinds of list are kept as they are, and cost time in proportion to
// their length: one of more than 4,000 entries, one whose table would pass
// 48 MiB, and one with a pod that asks for a part of each of several GPUs.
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
	if t.grid == nil {
		return t.list.fragmentation(n)
	}
	return t.grid.fragmentation(n, t.grid.locate(n))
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
	s := newSubject(n, t.locate(n))
	return t.score(&s, p)
}

// AppendScores appends [Table.Score] of each of pods on n, doing the work that
// depends on the node alone only once.
func (t *Table) AppendScores(dst []Placement, n *Node, pods []Pod) []Placement {
	s := newSubject(n, t.locate(n))
	for i := range pods {
		dst = append(dst, t.score(&s, &pods[i]))
	}
	return dst
}

// A subject is a node being scored, with the sums that one pod may leave for
// the next. They are NaN until they are needed.
type subject struct {
	node   *Node
	site   site
	usable float64 // by the grid
	plain  float64 // the fragmentation in the plain order
}

func newSubject(n *Node, at site) subject {
	return subject{node: n, site: at, usable: math.NaN(), plain: math.NaN()}
}

func (t *Table) locate(n *Node) site {
	if t.grid == nil {
		return site{}
	}
	return t.grid.locate(n)
}

func (t *Table) score(s *subject, p *Pod) Placement {
	if refusal, ok := s.node.admit(p); !ok {
		return refusal
	}
	if t.grid != nil {
		if estimate := t.grid.estimate(s, p); estimate.code != undecided {
			return estimate
		}
	}
	if math.IsNaN(s.plain) {
		s.plain = t.list.fragmentation(s.node)
	}
	return t.list.score(s.node, p, s.plain)
}
