package storm

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Rack is a named list of nodes, which may be empty.
type Rack struct {
	ID    string
	Nodes []Node
}

// A Node is one machine.
type Node struct {
	ID string

	// Capacity is what other topologies leave, in whole numbers. Each
	// resource's sum over the cluster must stay below 2⁵³.
	Capacity []float64
}

// A Cluster is a fixed set of racks on which topologies are scheduled. Its nodes
// are numbered from 0 in the order given, rack after rack.
//
// Inside, racks lie in id order, and so do the nodes of each. A node's place in
// that order is its position, and the lower position wins a tie.
type Cluster struct {
	columns  Columns
	set      isa.Set
	capacity matrix    // by position
	total    []float64 // of capacity
	sites    []site    // by node
	nodeAt   []int     // by position

	// The rest is the state of one schedule.
	free             matrix // by position
	root             tier   // its members are the racks
	racks            []tier // their members are nodes
	unlisted         bitset // the racks, and the nodes in neither list of preferences
	shortlists       []shortlist
	cursor           cursor
	scale            scale
	estimates        []float64 // by member of one tier
	steps, stepLimit int64
}

// A site is a node's rack, and which of that rack's members it is.
type site struct{ rack, member int }

// NewCluster copies the racks. Their ids must differ, and so must those of all
// nodes. It refuses more than [kernels.MaxNodes] of either, or [MaxCells], with
// [kernels.ErrTooLarge], and a bad id or capacity with [kernels.ErrOutOfRange].
// Pass [isa.Best] for the set.
func NewCluster(columns Columns, racks []Rack, set isa.Set) (*Cluster, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	var nodes []Node
	var rackOf []int
	for i, rack := range racks {
		nodes = append(nodes, rack.Nodes...)
		rackOf = append(rackOf, slices.Repeat([]int{i}, len(rack.Nodes))...)
	}
	if err := columns.checkRows(max(len(racks), len(nodes)), "racks or nodes", "MaxNodes", kernels.MaxNodes); err != nil {
		return nil, err
	}
	racksByID, err := sortByID("rack", racks, func(r Rack) string { return r.ID })
	if err != nil {
		return nil, err
	}
	nodesByID, err := sortByID("node", nodes, func(n Node) string { return n.ID })
	if err != nil {
		return nil, err
	}
	members := make([][]int, len(racks))
	for _, node := range nodesByID {
		members[rackOf[node]] = append(members[rackOf[node]], node)
	}
	c := newEmptyCluster(columns, len(racks), len(nodes), set)
	for _, rack := range racksByID {
		c.addRack(members[rack])
	}
	for i, node := range nodes {
		if err := c.SetCapacity(i, node.Capacity); err != nil {
			return nil, fmt.Errorf("%w: node %q: capacity %v is not %d whole numbers that keep the totals in [0, 2^53)",
				err, node.ID, node.Capacity, columns.Len())
		}
	}
	return c, nil
}

func newEmptyCluster(columns Columns, racks, nodes int, set isa.Set) *Cluster {
	width := columns.width()
	c := &Cluster{
		columns:   columns,
		set:       set,
		stepLimit: MaxSteps,
		capacity:  newMatrix(nodes, width),
		total:     make([]float64, width),
		sites:     make([]site, nodes),
		free:      newMatrix(nodes, width),
		scale:     newScale(columns),
		estimates: make([]float64, max(racks, nodes)),
	}
	c.root = c.newTier(racks, newMatrix(racks, width), make([]float64, width))
	return c
}

func (c *Cluster) addRack(nodes []int) {
	rack, first := len(c.racks), len(c.nodeAt)
	t := c.newTier(len(nodes), c.free.rows(first, len(nodes)), c.root.free.row(rack))
	t.firstPosition = first
	c.racks = append(c.racks, t)
	c.nodeAt = append(c.nodeAt, nodes...)
	for member, node := range nodes {
		c.sites[node] = site{rack, member}
	}
}

// newTier gives a tier the next words of the cluster's bit sets.
func (c *Cluster) newTier(members int, free matrix, total []float64) tier {
	t := tier{
		free:      free,
		total:     total,
		count:     make([]int64, members),
		occupied:  newBitset(members),
		firstWord: len(c.unlisted),
	}
	c.unlisted = append(c.unlisted, t.occupied...)
	return t
}

// SetCapacity replaces a node's capacity, for the schedules to come. It refuses
// an unknown node or a bad capacity with [kernels.ErrOutOfRange].
func (c *Cluster) SetCapacity(node int, capacity []float64) error {
	if !c.hasNode(node) || len(capacity) != c.columns.Len() {
		return kernels.ErrOutOfRange
	}
	at := c.sites[node]
	row := c.capacity.row(c.racks[at.rack].firstPosition + at.member)
	for i, amount := range capacity {
		if !isWhole(amount) || !isWhole(c.total[i]-row[i]+amount) {
			return kernels.ErrOutOfRange
		}
	}
	for i, amount := range capacity {
		c.total[i] += amount - row[i]
		row[i] = amount
	}
	return nil
}

func (c *Cluster) hasNode(node int) bool { return uint(node) < uint(len(c.sites)) }
