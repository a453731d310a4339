package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Cluster is a list of nodes, laid out to be measured and scored together
// against one [Table]. Its answers are the Table's, bit for bit. It remembers
// where each node lies in the table, but no fragmentation and no score.
type Cluster struct {
	table *Table
	nodes []Node
	sites []site
}

// NewCluster copies nodes into a cluster that uses the given instruction set.
func NewCluster(t *Table, nodes []Node, set isa.Set) (*Cluster, error) {
	if _, err := set.Resolve(); err != nil {
		return nil, err
	}
	c := &Cluster{table: t}
	if err := c.Reset(nodes); err != nil {
		return nil, err
	}
	return c, nil
}

// Reset replaces all the nodes, reusing the cluster's memory.
func (c *Cluster) Reset(nodes []Node) error {
	if len(nodes) > kernels.MaxNodes {
		return fmt.Errorf("%w: %d nodes, MaxNodes is %d", kernels.ErrTooLarge, len(nodes), kernels.MaxNodes)
	}
	c.nodes = append(c.nodes[:0], nodes...)
	c.sites = slices.Grow(c.sites[:0], len(nodes))[:len(nodes)]
	for i := range nodes {
		c.refresh(i)
	}
	return nil
}

// Len returns the number of nodes.
func (c *Cluster) Len() int { return len(c.nodes) }

// Node returns a copy of node i.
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
	c.sites[i] = c.table.locate(&c.nodes[i])
}

// AppendFragmentations appends [Table.Fragmentation] of each node.
func (c *Cluster) AppendFragmentations(dst []float64) []float64 {
	for i := range c.nodes {
		dst = append(dst, c.table.Fragmentation(&c.nodes[i]))
	}
	return dst
}

// AppendScores appends [Table.Score] of p on each node.
func (c *Cluster) AppendScores(dst []Placement, p *Pod) []Placement {
	for i := range c.nodes {
		dst = append(dst, c.score(i, p))
	}
	return dst
}

// Best returns the node on which p has the highest score, the first of them if
// several do, and the placement there. If p can go on no node, it returns -1
// and the zero Placement.
func (c *Cluster) Best(p *Pod) (node int, best Placement) {
	node = -1
	for i := range c.nodes {
		if placement := c.score(i, p); placement.Score() > best.Score() {
			node, best = i, placement
		}
	}
	return node, best
}

func (c *Cluster) score(i int, p *Pod) Placement {
	s := newSubject(&c.nodes[i], c.sites[i])
	return c.table.score(&s, p)
}
