package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Cluster is a list of nodes, laid out to be measured and scored together
// against one [Table]. Its answers are the Table's, bit for bit. It remembers
// where each node lies in the table, but no fragmentation and no score.
//
// The zero Cluster has no table. It is empty, and refuses to load.
type Cluster struct {
	table *Table
	count int

	// The vector paths keep the nodes in lanes, and the portable one in nodes and rows.
	lanes *lanes
	nodes []Node
	rows  []*row
}

var errNoTable = fmt.Errorf("%w: the cluster has no table", kernels.ErrOutOfRange)

// NewCluster copies nodes into a cluster that uses the given instruction set.
// More than [kernels.MaxNodes] are refused with [kernels.ErrTooLarge].
func NewCluster(t *Table, nodes []Node, set isa.Set) (*Cluster, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	c := &Cluster{table: t}
	if set != isa.Portable && t != nil && t.grid != nil {
		c.lanes = &lanes{isa: set, table: t, vector: t.grid.vector()}
	}
	if err := c.Reset(nodes); err != nil {
		return nil, err
	}
	return c, nil
}

// Load replaces all the nodes, in the cluster's memory. For each index from 0 to
// count-1, node returns the arguments of [NewNode], and may reuse one slice for
// the GPUs. Load refuses what NewNode and [NewCluster] do, and after any error
// the cluster is empty.
func (c *Cluster) Load(count int, node func(i int) (cpu int64, gpus []int, model string, err error)) error {
	if err := c.checkCount(count); err != nil {
		c.resize(0)
		return err
	}
	c.resize(count)
	for i := range count {
		cpu, gpus, model, err := node(i)
		switch {
		case err != nil:
		case c.lanes != nil:
			err = c.lanes.load(i, cpu, gpus, model)
		default:
			err = c.nodes[i].Load(cpu, gpus, model)
		}
		if err != nil {
			c.resize(0)
			return fmt.Errorf("node %d: %w", i, err)
		}
	}
	c.prepare(0, count)
	return nil
}

// Reset is [Cluster.Load] from nodes that are already made, except that a refusal
// leaves the cluster as it was.
func (c *Cluster) Reset(nodes []Node) error {
	if err := c.checkCount(len(nodes)); err != nil {
		return err
	}
	c.resize(len(nodes))
	for i := range nodes {
		c.store(i, &nodes[i])
	}
	c.prepare(0, len(nodes))
	return nil
}

func (c *Cluster) checkCount(count int) error {
	switch {
	case c.table == nil:
		return errNoTable
	case count < 0:
		return fmt.Errorf("%w: %d nodes", kernels.ErrOutOfRange, count)
	case count > kernels.MaxNodes:
		return fmt.Errorf("%w: %d nodes, MaxNodes is %d", kernels.ErrTooLarge, count, kernels.MaxNodes)
	}
	return nil
}

func (c *Cluster) resize(count int) {
	if c.count = count; c.lanes != nil {
		c.lanes.resize(count)
	} else {
		c.nodes, c.rows = scratch.Resized(c.nodes, count), scratch.Resized(c.rows, count)
	}
}

func (c *Cluster) store(i int, n *Node) {
	if c.lanes != nil {
		c.lanes.store(i, n)
	} else {
		c.nodes[i] = *n
	}
}

// prepare brings up to date what is derived from the nodes first to end-1.
func (c *Cluster) prepare(first, end int) {
	if c.lanes != nil {
		c.lanes.prepare(first, end)
		return
	}
	for i := first; i < end; i++ {
		c.rows[i] = c.table.locate(&c.nodes[i])
	}
}

// Len returns the number of nodes.
func (c *Cluster) Len() int { return c.count }

func (c *Cluster) has(i int) bool { return i >= 0 && i < c.count }

// Node returns a copy of node i. Like Set and Place, it refuses an unknown node
// with [kernels.ErrOutOfRange].
func (c *Cluster) Node(i int) (n Node, err error) {
	switch {
	case !c.has(i):
		err = kernels.ErrOutOfRange
	case c.lanes != nil:
		c.lanes.node(&n, i)
	default:
		n = c.nodes[i]
	}
	return n, err
}

// Set replaces node i by a copy of n.
func (c *Cluster) Set(i int, n *Node) error {
	if !c.has(i) {
		return kernels.ErrOutOfRange
	}
	c.store(i, n)
	c.prepare(i, i+1)
	return nil
}

// Place is [Node.Place] on node i.
func (c *Cluster) Place(i int, p *Pod, gpu int) error {
	n, err := c.Node(i)
	if err != nil {
		return err
	}
	if err := n.Place(p, gpu); err != nil {
		return err
	}
	return c.Set(i, &n)
}

// AppendFragmentations appends [Table.Fragmentation] of each node.
func (c *Cluster) AppendFragmentations(dst []float64) []float64 {
	dst, added := extend(dst, c.count)
	if c.lanes != nil {
		c.lanes.fragmentations(added)
		return dst
	}
	for i := range added {
		added[i] = c.table.fragmentation(&c.nodes[i], c.rows[i])
	}
	return dst
}

// AppendScores appends [Table.Score] of p on each node.
func (c *Cluster) AppendScores(dst []Placement, p *Pod) []Placement {
	dst, added := extend(dst, c.count)
	for first := 0; first < c.count; first += batch {
		c.scoreBatch(added[first:], first, p)
	}
	return dst
}

func extend[T any](s []T, n int) (longer, added []T) {
	longer = slices.Grow(s, n)[:len(s)+n]
	return longer, longer[len(s):]
}

// Best returns the node on which p has the highest score, the first of them if
// several do, and the placement there. If p can go on no node, it returns -1
// and the zero Placement.
func (c *Cluster) Best(p *Pod) (node int, best Placement) {
	node = -1
	var buf [batch]Placement
	for first := 0; first < c.count; first += batch {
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
	dst = dst[:min(batch, c.count-first)]
	if c.lanes != nil {
		c.lanes.scores(dst, first, p)
		return dst
	}
	for i := range dst {
		dst[i] = c.table.score(&c.nodes[first+i], c.rows[first+i], p)
	}
	return dst
}
