package stormref

import (
	"cmp"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// ScheduleIn is the input of storm.schedule.
type ScheduleIn struct {
	Racks      []Rack              `json:"racks"`
	Components []ScheduleComponent `json:"components"`
	Favoured   []string            `json:"favoured"`
	Unfavoured []string            `json:"unfavoured"`
}

// A Rack is a named list of nodes, which may be empty.
type Rack struct {
	ID    string `json:"id"`
	Nodes []Node `json:"nodes"`
}

// A Node is one machine.
type Node struct {
	ID       string           `json:"id"`
	Capacity Resources        `json:"capacity"` // what other topologies leave
	Running  map[string]int64 `json:"running"`  // executors here, by component
}

// A ScheduleComponent is a [Component] with the request of each of its
// executors. The nodes say how many are placed.
type ScheduleComponent struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind,omitzero"`
	Executors int64     `json:"executors"`
	Inputs    []string  `json:"inputs"`
	Request   Resources `json:"request"`
}

// A Status says whether every pending executor was placed.
type Status string

// The outcomes of a schedule.
const (
	Success            Status = "success"
	NotEnoughResources Status = "not_enough_resources"
)

// ScheduleOut is the answer of storm.schedule.
type ScheduleOut struct {
	Status     Status              `json:"status"`
	Placements map[string][]string `json:"placements"` // by component, the nodes in the order chosen
}

// Schedule places a topology's pending executors, one at a time.
func Schedule(in ScheduleIn) (ScheduleOut, error) {
	names, err := resourceOrder(slices.Concat(capacities(in), requests(in))...)
	longest := max(len(in.Racks), len(capacities(in)), len(in.Components))
	if err := cmp.Or(err, checkCells(names, longest), checkRacks(in), checkWhole(requests(in)...)); err != nil {
		return ScheduleOut{}, err
	}
	components, err := countPlaced(in)
	if err != nil {
		return ScheduleOut{}, err
	}
	out := ScheduleOut{NotEnoughResources, map[string][]string{}}
	c := newCluster(in, names)
	if len(c.nodes) == 0 {
		return out, nil
	}
	queue, err := executorOrder(components)
	if err != nil {
		return ScheduleOut{}, err
	}
	for _, component := range append(queue, systemExecutors(components)...) {
		if c.steps > MaxSteps {
			return ScheduleOut{}, ErrOutOfSteps
		}
		node, found := c.choose(c.requests[component])
		if !found {
			return out, nil
		}
		c.run(node, component, 1)
		out.Placements[component] = append(out.Placements[component], node)
	}
	out.Status = Success
	return out, nil
}

func capacities(in ScheduleIn) []Resources {
	var vectors []Resources
	for _, rack := range in.Racks {
		for _, node := range rack.Nodes {
			vectors = append(vectors, node.Capacity)
		}
	}
	return vectors
}

func requests(in ScheduleIn) []Resources {
	var vectors []Resources
	for _, c := range in.Components {
		vectors = append(vectors, c.Request)
	}
	return vectors
}

// checkWhole accepts the amounts that float64 adds exactly in any order.
func checkWhole(vectors ...Resources) error {
	for _, v := range vectors {
		for name, amount := range v {
			if amount != math.Trunc(amount) || amount < 0 || amount >= 1<<53 {
				return outOfRange("%v of %q is not a whole number in [0, 2^53)", amount, name)
			}
		}
	}
	return nil
}

func checkRacks(in ScheduleIn) error {
	var racks, nodes []string
	total := Resources{}
	for _, rack := range in.Racks {
		racks = append(racks, rack.ID)
		for _, node := range rack.Nodes {
			nodes = append(nodes, node.ID)
			for name, amount := range node.Capacity {
				total[name] += amount
			}
		}
	}
	return cmp.Or(
		checkLimit("MaxNodes", kernels.MaxNodes, max(len(racks), len(nodes))),
		checkUnique("rack", racks),
		checkUnique("node", nodes),
		checkWhole(append(capacities(in), total)...),
	)
}

// countPlaced returns the checked components, each with its running executors
// counted as placed.
func countPlaced(in ScheduleIn) ([]Component, error) {
	components := make([]Component, len(in.Components))
	byID := map[string]*Component{}
	for i, c := range in.Components {
		components[i] = Component{ID: c.ID, Kind: c.Kind, Executors: c.Executors, Inputs: c.Inputs}
		byID[c.ID] = &components[i]
	}
	if err := checkTopology(components); err != nil {
		return nil, err
	}
	for _, rack := range in.Racks {
		for _, node := range rack.Nodes {
			for id, n := range node.Running {
				c := byID[id]
				if c == nil || n < 0 || n > c.Executors {
					return nil, outOfRange("node %q cannot run %d executors of %q", node.ID, n, id)
				}
				c.Placed += n
			}
		}
	}
	return components, checkPending(components)
}

// systemExecutors lists the pending executors of the system components, in id order.
func systemExecutors(components []Component) []string {
	var queue []string
	for _, c := range slices.SortedFunc(slices.Values(components), func(a, b Component) int { return compareIDs(a.ID, b.ID) }) {
		if system(c.ID) {
			queue = append(queue, slices.Repeat([]string{c.ID}, int(c.Executors-c.Placed))...)
		}
	}
	return queue
}
