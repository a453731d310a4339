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

var errTooManySteps = tooMany("steps", "MaxSteps", MaxSteps)

// AppendSchedule places a topology's pending executors and appends the choices
// to dst, in the order made. It stops at the first executor that fits nowhere,
// and then complete is false, as it always is on a cluster without nodes.
//
// Every call starts from the capacities, and leaves them as they are. The
// topology must have the cluster's columns. It refuses what
// [Topology.AppendOrder] does, a bad situation with [kernels.ErrOutOfRange], and a
// search of more than [MaxSteps] with [kernels.ErrTooLarge].
func (c *Cluster) AppendSchedule(dst []Placement, t *Topology, s Situation) (_ []Placement, complete bool, _ error) {
	if err := c.check(t, s); err != nil || len(c.sites) == 0 {
		return dst, false, err
	}
	if !t.hasSpout {
		return dst, false, ErrNoSpout
	}
	c.begin(t, s)
	start := len(dst)
	for _, component := range t.drainAll() {
		request, list := t.requests.row(component), c.shortlist(t.shapeOf[component])
		if list.chosen.node != c.cursor.streaks.node || !fits(request, c.cursor.free) {
			if c.steps > c.stepLimit {
				return dst[:start], false, errTooManySteps
			}
			if !c.choose(list, request, &s) {
				return dst, false, nil
			}
		}
		c.run(request, 1)
		dst = append(dst, Placement{component, c.cursor.node})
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
	c.cursor, c.steps = cursor{node: -1, streaks: streaks{1, 1}}, 0
	copy(c.free.cells, c.capacity.cells)
	for i := range c.racks {
		rack := &c.racks[i]
		rack.reset(c.set)
		rack.part(c.unlisted).fill(len(rack.count))
	}
	c.root.reset(c.set)
	c.root.part(c.unlisted).fill(len(c.racks))
	for _, list := range [][]int{s.Favoured, s.Unfavoured} {
		for _, node := range list {
			at := c.sites[node]
			c.racks[at.rack].part(c.unlisted).remove(at.member)
		}
	}
	for _, r := range s.Running {
		if r.Executors > 0 {
			c.resume(r, t.requests.row(r.Component))
		}
	}
	c.resetShortlists(t.shapes)
}

// resume takes in executors that already run. They may ask for more than their
// node has.
func (c *Cluster) resume(r Running, request []float64) {
	var taken [kernels.MaxResources]float64
	c.moveTo(r.Node)
	for i, amount := range request {
		taken[i] = min(amount*float64(r.Executors), c.cursor.free[i])
	}
	c.run(taken[:len(request)], r.Executors)
}

// run puts executors on the cursor's node, which has all that they take.
func (c *Cluster) run(taken []float64, executors int64) {
	at := &c.cursor
	rack := &c.racks[at.rack]
	rack.hold(at.member, executors)
	c.root.hold(at.rack, executors)
	free, inRack, inCluster := at.free[:len(taken)], rack.total[:len(taken)], c.root.total[:len(taken)]
	for i, amount := range taken {
		free[i] -= amount
		inRack[i] -= amount
		inCluster[i] -= amount
	}
}
