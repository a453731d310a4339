package storm

import (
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

// A Cluster is a set of racks on which topologies are scheduled. Its nodes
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

	rackIDs, nodeIDs idList
	rackSizes        []int // by rack, in the order given
	tierMemory       tierMemory

	// The rest is the state of one schedule.
	free             matrix // by position
	root             tier   // its members are the racks
	racks            []tier // their members are nodes
	unlisted         bitset // the racks, and the nodes in neither list of preferences
	shortlists       []shortlist
	shortlisted      []uint64 // the memory of their bit sets
	cursor           cursor
	scale            scale
	estimates        []float64 // by member of one tier
	steps, stepLimit int64
}

// A site is a node's rack, and which of that rack's members it is.
type site struct{ rack, member int }

// NewCluster returns a cluster that has loaded the racks, if there are any: see
// [Cluster.Load]. Pass [isa.Best] for the set.
func NewCluster(columns Columns, racks []Rack, set isa.Set) (*Cluster, error) {
	c := &Cluster{columns: columns, set: set}
	err := c.Load(len(racks),
		func(r int) (string, int, error) { return racks[r].ID, len(racks[r].Nodes), nil },
		func(r, i int) (Node, error) { return racks[r].Nodes[i], nil })
	if err != nil {
		return nil, err
	}
	return c, nil
}

// SetCapacity replaces a node's capacity, for the schedules to come. It refuses
// an unknown node or a bad capacity with [kernels.ErrOutOfRange].
func (c *Cluster) SetCapacity(node int, capacity []float64) error {
	if !c.hasNode(node) {
		return kernels.ErrOutOfRange
	}
	at := c.sites[node]
	if !c.replaceCapacity(c.capacity.row(c.racks[at.rack].firstPosition+at.member), capacity) {
		return kernels.ErrOutOfRange
	}
	return nil
}

// replaceCapacity changes a row and the total, unless the capacity is bad.
func (c *Cluster) replaceCapacity(row, capacity []float64) bool {
	if len(capacity) != c.columns.Len() {
		return false
	}
	row, total := row[:len(capacity)], c.total[:len(capacity)]
	for i, amount := range capacity {
		if !isWhole(amount) || total[i]-row[i]+amount >= 1<<53 {
			return false
		}
	}
	for i, amount := range capacity {
		total[i] += amount - row[i]
		row[i] = amount
	}
	return true
}

func (c *Cluster) hasNode(node int) bool { return uint(node) < uint(len(c.sites)) }
