package frag

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Cluster is a list of nodes, laid out to be measured and scored together
// against one [Table]. Its answers are the Table's, bit for bit. It remembers
// where each node lies in the table, but no fragmentation and no score.
type Cluster struct {
	table *Table
	nodes []Node
	rows  []*row // by node
	lanes *lanes // nil on the portable path
}

// NewCluster copies nodes into a cluster that uses the given instruction set.
// More than [kernels.MaxNodes] are refused with [kernels.ErrTooLarge].
func NewCluster(t *Table, nodes []Node, set isa.Set) (*Cluster, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	c := &Cluster{table: t}
	if set != isa.Portable && t.grid != nil {
		c.lanes = &lanes{isa: set, grid: t.grid, vector: t.grid.vector()}
	}
	if err := c.Reset(nodes); err != nil {
		return nil, err
	}
	return c, nil
}

// Reset replaces all the nodes, reusing the cluster's memory. It refuses what
// [NewCluster] does.
func (c *Cluster) Reset(nodes []Node) error {
	if len(nodes) > kernels.MaxNodes {
		return fmt.Errorf("%w: %d nodes, MaxNodes is %d", kernels.ErrTooLarge, len(nodes), kernels.MaxNodes)
	}
	c.nodes = append(c.nodes[:0], nodes...)
	c.rows = scratch.Resized(c.rows, len(nodes))
	if c.lanes != nil {
		c.lanes.resize(len(nodes))
	}
	for i := range nodes {
		c.refresh(i)
	}
	return nil
}

// Len returns the number of nodes.
func (c *Cluster) Len() int { return len(c.nodes) }

// Node returns a copy of node i. Like Set and Place, it refuses an unknown node
// with [kernels.ErrOutOfRange].
func (c *Cluster) Node(i int) (Node, error) {
	if !c.has(i) {
		return Node{}, kernels.ErrOutOfRange
	}
	return c.nodes[i], nil
}

// Set replaces node i by a copy of n.
func (c *Cluster) Set(i int, n *Node) error {
	if !c.has(i) {
		return kernels.ErrOutOfRange
	}
	c.nodes[i] = *n
	c.refresh(i)
	return nil
}

// Place is [Node.Place] on node i.
func (c *Cluster) Place(i int, p *Pod, gpu int) error {
	if !c.has(i) {
		return kernels.ErrOutOfRange
	}
	if err := c.nodes[i].Place(p, gpu); err != nil {
		return err
	}
	c.refresh(i)
	return nil
}

func (c *Cluster) has(i int) bool { return i >= 0 && i < len(c.nodes) }

// refresh brings what is derived from node i up to date.
func (c *Cluster) refresh(i int) {
	n := &c.nodes[i]
	c.rows[i] = c.table.locate(n)
	if c.lanes != nil {
		c.lanes.set(i, n, c.rows[i])
	}
}

// batch is how many nodes a vector routine answers for at a time, on the stack.
const batch = 8 * fragasm.Lanes

// AppendFragmentations appends [Table.Fragmentation] of each node.
func (c *Cluster) AppendFragmentations(dst []float64) []float64 {
	if c.lanes == nil {
		for i := range c.nodes {
			dst = append(dst, c.fragmentation(i))
		}
		return dst
	}
	var buf [batch]float64
	start := len(dst)
	for first := 0; first < len(c.nodes); first += batch {
		c.lanes.fragmentations(&buf, first)
		dst = append(dst, buf[:min(batch, len(c.nodes)-first)]...)
	}
	if c.lanes.open > 0 {
		for i, f := range dst[start:] {
			if math.IsNaN(f) {
				dst[start+i] = c.fragmentation(i)
			}
		}
	}
	return dst
}

// AppendScores appends [Table.Score] of p on each node.
func (c *Cluster) AppendScores(dst []Placement, p *Pod) []Placement {
	start := len(dst)
	dst = slices.Grow(dst, len(c.nodes))[:start+len(c.nodes)]
	for first := 0; first < len(c.nodes); first += batch {
		c.scoreBatch(dst[start+first:], first, p)
	}
	return dst
}

// Best returns the node on which p has the highest score, the first of them if
// several do, and the placement there. If p can go on no node, it returns -1
// and the zero Placement.
func (c *Cluster) Best(p *Pod) (node int, best Placement) {
	node = -1
	var buf [batch]Placement
	for first := 0; first < len(c.nodes); first += batch {
		for i, placement := range c.scoreBatch(buf[:], first, p) {
			if placement.Score() > best.Score() {
				node, best = first+i, placement
			}
		}
	}
	return node, best
}

// scoreBatch scores a batch of nodes from first on, and returns the part of dst
// that it filled.
func (c *Cluster) scoreBatch(dst []Placement, first int, p *Pod) []Placement {
	dst = dst[:min(batch, len(c.nodes)-first)]
	if c.lanes == nil || p.split() {
		for i := range dst {
			dst[i] = c.score(first+i, p)
		}
		return dst
	}
	var codes [batch]int32
	c.lanes.estimate(&codes, first, p)
	for i, code := range codes[:len(dst)] {
		dst[i] = Placement{code}
		if code == undecided {
			dst[i] = c.score(first+i, p)
		}
	}
	return dst
}

func (c *Cluster) fragmentation(i int) float64 {
	if r := c.rows[i]; r != nil {
		return r.fragmentation(&c.nodes[i])
	}
	return c.table.Fragmentation(&c.nodes[i])
}

func (c *Cluster) score(i int, p *Pod) Placement {
	return c.table.score(&c.nodes[i], c.rows[i], p, nil)
}
