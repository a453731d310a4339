package stormref

import (
	"maps"
	"slices"
)

// A cluster is the state of one schedule. Racks and nodes are held as the
// objects that are ranked: Available is the free vector and Existing the count.
type cluster struct {
	names                []string
	requests             map[string]Resources // by component
	favoured, unfavoured []string
	listed               map[string]bool // in either of those
	racks                []Object
	members              [][]Object // the nodes of each rack
	nodes                map[string]*Object
	rackOf               map[string]*Object
	steps                int
}

func newCluster(in ScheduleIn, names []string) *cluster {
	c := &cluster{
		names:    names,
		requests: map[string]Resources{},
		listed:   map[string]bool{},
		racks:    make([]Object, len(in.Racks)),
		members:  make([][]Object, len(in.Racks)),
		nodes:    map[string]*Object{},
		rackOf:   map[string]*Object{},
	}
	for _, component := range in.Components {
		c.requests[component.ID] = component.Request
	}
	for _, id := range slices.Concat(in.Favoured, in.Unfavoured) {
		c.listed[id] = true
	}
	for i, rack := range in.Racks {
		c.setRack(i, rack)
	}
	unknown := func(id string) bool { return c.nodes[id] == nil }
	c.favoured = slices.DeleteFunc(slices.Clone(in.Favoured), unknown)
	c.unfavoured = slices.DeleteFunc(slices.Clone(in.Unfavoured), unknown)
	return c
}

func (c *cluster) setRack(i int, rack Rack) {
	members := make([]Object, len(rack.Nodes))
	for j, node := range rack.Nodes {
		members[j] = Object{ID: node.ID, Available: Resources{}}
		maps.Copy(members[j].Available, node.Capacity)
		c.nodes[node.ID], c.rackOf[node.ID] = &members[j], &c.racks[i]
	}
	c.members[i] = members
	c.racks[i] = Object{ID: rack.ID, Available: sumAvailable(members)}
	for _, node := range rack.Nodes {
		for component, n := range node.Running {
			c.run(node.ID, component, n)
		}
	}
}

// run puts n executors of a component on a node.
func (c *cluster) run(id, component string, n int64) {
	node, rack := c.nodes[id], c.rackOf[id]
	node.Existing += n
	rack.Existing += n
	for name, amount := range c.requests[component] {
		taken := min(node.Available[name], float64(n)*amount)
		node.Available[name] -= taken
		rack.Available[name] -= taken
	}
}

// choose returns the node that an executor with this request goes to.
func (c *cluster) choose(request Resources) (id string, found bool) {
	if id, found := c.firstFit(c.favoured, request); found {
		return id, true
	}
	eligible := func(node Object) bool { return c.fits(request, node) && !c.listed[node.ID] }
	for _, rack := range c.rank(request, sumAvailable(c.racks), c.racks) {
		members := c.members[rack.index]
		if !slices.ContainsFunc(members, eligible) {
			continue
		}
		nodes := c.rank(request, rack.Available, members)
		return nodes[slices.IndexFunc(nodes, func(node ranked) bool { return eligible(node.Object) })].ID, true
	}
	return c.firstFit(c.unfavoured, request)
}

func (c *cluster) firstFit(ids []string, request Resources) (id string, found bool) {
	for _, id := range ids {
		if c.fits(request, *c.nodes[id]) {
			return id, true
		}
	}
	return "", false
}

func (c *cluster) rank(request, total Resources, objects []Object) []ranked {
	c.steps += 16 * len(objects) * (len(c.names) + 4)
	return rank(c.names, request, total, objects)
}

func (c *cluster) fits(request Resources, node Object) bool {
	c.steps += len(c.names) + 4
	for name, amount := range request {
		if amount > node.Available[name] {
			return false
		}
	}
	return true
}
