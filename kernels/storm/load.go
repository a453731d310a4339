package storm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// Load replaces the racks and their nodes. It asks for each rack's id and number
// of nodes, and then for node i of each rack r. The ids of the racks must differ,
// and so must those of all nodes.
//
// It refuses more than [kernels.MaxNodes] of either, or [MaxCells], with
// [kernels.ErrTooLarge], and a bad id or capacity with [kernels.ErrOutOfRange].
// The cluster is then empty.
func (c *Cluster) Load(racks int, rack func(r int) (id string, nodes int, err error), node func(r, i int) (Node, error)) (err error) {
	c.sites, c.stepLimit = c.sites[:0], MaxSteps // without sites, it is empty
	if c.set, err = c.set.Resolve(); err != nil {
		return err
	}
	nodes, err := c.loadRacks(racks, rack)
	if err != nil {
		return err
	}
	if err := c.loadNodes(nodes, node); err != nil {
		return err
	}
	if err := cmp.Or(c.rackIDs.sort("rack"), c.nodeIDs.sort("node")); err != nil {
		return err
	}
	c.layOutTiers(racks, nodes)
	c.positionNodes()
	return nil
}

func (c *Cluster) loadRacks(racks int, rack func(r int) (string, int, error)) (nodes int, err error) {
	check := func(n int) error { return c.columns.checkRows(n, "racks or nodes", "MaxNodes", kernels.MaxNodes) }
	if err := check(racks); err != nil {
		return 0, err
	}
	c.rackIDs.resize(racks)
	c.rackSizes = scratch.Resized(c.rackSizes, racks)
	for r := range racks {
		id, size, err := rack(r)
		if err := cmp.Or(err, check(size), check(nodes+size)); err != nil {
			return 0, fmt.Errorf("rack %d: %w", r, err)
		}
		c.rackIDs.ids[r], c.rackSizes[r], nodes = id, size, nodes+size
	}
	return nodes, nil
}

// loadNodes leaves the capacities in c.free, by node, until their positions are known.
func (c *Cluster) loadNodes(nodes int, node func(r, i int) (Node, error)) error {
	c.nodeIDs.resize(nodes)
	c.free.reset(nodes, c.columns.width())
	c.total = scratch.Zeroed(c.total, c.columns.width())
	next := 0
	for r, size := range c.rackSizes {
		for i := range size {
			n, err := node(r, i)
			if err != nil {
				return fmt.Errorf("rack %d: node %d: %w", r, i, err)
			}
			if !c.replaceCapacity(c.free.row(next), n.Capacity) {
				return fmt.Errorf("%w: node %q: capacity %v is not %d whole numbers that keep the totals in [0, 2^53)",
					kernels.ErrOutOfRange, n.ID, n.Capacity, c.columns.Len())
			}
			c.nodeIDs.ids[next] = n.ID
			next++
		}
	}
	return nil
}

// layOutTiers makes a tier of the racks, and one of each rack's nodes. It sets the
// rack of each site.
func (c *Cluster) layOutTiers(racks, nodes int) {
	width, m := c.columns.width(), &c.tierMemory
	c.scale.reset(c.columns)
	c.estimates = scratch.Resized(c.estimates, max(racks, nodes))
	c.sites, c.racks = scratch.Resized(c.sites, nodes), scratch.Resized(c.racks, racks)
	m.reset(racks, nodes, width)
	m.take(&c.root, racks, m.rackFree.rows(0, racks), m.rackFree.row(racks))

	rank, position := c.rackIDs.keys, 0 // reuses the keys, which the sort no longer needs
	for place, r := range c.rackIDs.byID {
		size := c.rackSizes[r]
		m.take(&c.racks[place], size, c.free.rows(position, size), m.rackFree.row(place))
		c.racks[place].firstPosition, rank[r] = position, uint64(place)
		position += size
	}
	sites := c.sites
	for r, size := range c.rackSizes {
		for i := range size {
			sites[i].rack = int(rank[r])
		}
		sites = sites[size:]
	}
	c.unlisted = slices.Grow(c.unlisted[:0], cap(m.occupied))[:len(m.occupied)]
}

// positionNodes deals the nodes, in id order, to their racks.
func (c *Cluster) positionNodes() {
	c.capacity = matrix{scratch.Resized(c.capacity.cells, len(c.free.cells)), c.free.width}
	c.nodeAt = scratch.Resized(c.nodeAt, len(c.sites))
	dealt := c.rackSizes // reuses the sizes, which the layout no longer needs
	clear(dealt)
	for _, node := range c.nodeIDs.byID {
		at := &c.sites[node]
		at.member = dealt[at.rack]
		dealt[at.rack]++
		position := c.racks[at.rack].firstPosition + at.member
		c.nodeAt[position] = node
		copy(c.capacity.row(position), c.free.row(node))
	}
}
