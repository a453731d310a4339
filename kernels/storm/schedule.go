package storm

import (
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A Situation is what a schedule must respect besides capacity. The zero value
// stands for a new topology without preferences.
type Situation struct {
	Running []Running

	// Favoured nodes are tried first and Unfavoured ones last, each in list
	// order. A node in both lists is favoured.
	Favoured, Unfavoured []int
}

// Running says that some executors of a component already run on a node.
type Running struct {
	Node, Component int
	Executors       int64
}

// A Placement sends one executor of a component to a node.
type Placement struct{ Component, Node int }

// AppendSchedule places a topology's pending executors and appends the choices
// to dst, in the order made. It stops at the first executor that fits nowhere,
// and then complete is false, as it always is on a cluster without nodes.
//
// Every call starts from the capacities, and leaves them as they are. The
// topology must have the cluster's resources. One without an ordinary spout is
// refused with [ErrNoSpout].
func (c *Cluster) AppendSchedule(dst []Placement, t *Topology, s Situation) (_ []Placement, complete bool, _ error) {
	if err := c.check(t, s); err != nil || len(c.sites) == 0 {
		return dst, false, err
	}
	if !t.hasSpout {
		return dst, false, ErrNoSpout
	}
	c.begin(t, s)
	for _, component := range t.drainAll() {
		request := t.requests.row(component)
		node := c.choose(c.shortlist(component), request, &s)
		if node < 0 {
			return dst, false, nil
		}
		c.run(node, request, 1)
		dst = append(dst, Placement{component, node})
	}
	return dst, true, nil
}

// check refuses bad arguments, and works out which executors are pending.
func (c *Cluster) check(t *Topology, s Situation) error {
	unknown := func(node int) bool { return !c.hasNode(node) }
	if t == nil || !c.columns.equal(t.columns) ||
		slices.ContainsFunc(s.Favoured, unknown) || slices.ContainsFunc(s.Unfavoured, unknown) {
		return kernels.ErrOutOfRange
	}
	copy(t.pending, t.executors)
	for _, r := range s.Running {
		if unknown(r.Node) || !t.markPlaced(r.Component, r.Executors) {
			return kernels.ErrOutOfRange
		}
	}
	if t.countPending() > kernels.MaxItems {
		return errTooManyPending
	}
	return nil
}

// begin sets up the state in which the first pending executor is placed.
func (c *Cluster) begin(t *Topology, s Situation) {
	copy(c.free.cells, c.capacity.cells)
	for i := range c.racks {
		rack := &c.racks[i]
		rack.reset()
		rack.part(c.unlisted).fill(len(rack.count))
	}
	c.root.reset()
	c.root.part(c.unlisted).fill(len(c.racks))
	for _, list := range [][]int{s.Favoured, s.Unfavoured} {
		for _, node := range list {
			at := c.sites[node]
			c.racks[at.rack].part(c.unlisted).remove(at.member)
		}
	}
	for _, r := range s.Running {
		if r.Executors > 0 {
			c.run(r.Node, t.requests.row(r.Component), r.Executors)
		}
	}
	c.resetShortlists(len(t.executors))
	c.streak = streak{number: 1, node: -1}
}

// run puts executors on a node. Those that already ran may ask for more than it has.
func (c *Cluster) run(node int, request []float64, executors int64) {
	at := c.sites[node]
	rack := &c.racks[at.rack]
	rack.hold(at.member, executors)
	c.root.hold(at.rack, executors)
	free, inRack, inCluster := rack.free.row(at.member), rack.total, c.root.total
	for i, amount := range request {
		taken := float64(amount * float64(executors))
		if taken > free[i] {
			taken = free[i]
		}
		free[i] -= taken
		inRack[i] -= taken
		inCluster[i] -= taken
	}
}
