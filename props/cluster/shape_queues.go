package cluster

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

const maxDepth = 3

// A quota is the settings of a queue, before they have values.
type quota struct {
	guarantee, limit, borrow, lend map[string]level

	exact bool // the guarantee is just what the queue wants, in every resource
}

func (g *generator) drawQueues() (quotas []quota) {
	if !g.on.has(Queues) {
		return nil
	}
	setting := func(f Feature, chance float64) map[string]level {
		if !g.on.has(f) {
			return nil
		}
		if set, levels := g.Chance(chance), g.levels(); set {
			return levels
		}
		return nil
	}
	again := 0
	if g.on.has(Nesting) {
		again = 2
	}
	g.list(1, cmp.Or(g.shape.MaxQueues, 7), again, func(i int) {
		q := Queue{Name: "q" + strconv.Itoa(i), Weight: 1}
		// Being bushy changes only the odds, so that the shrinker can drop it and keep the tree.
		nests, underFirstTwo := 0.7, 0.0
		if g.bushy && i == 1 {
			nests = 0.2
		} else if g.bushy {
			nests, underFirstTwo = 0.8, 0.7
		}
		nested, parent := g.sometimes(Nesting, nests), g.Index(max(i, 1))
		if g.Chance(underFirstTwo) {
			parent %= 2
		}
		if nested && i > 0 {
			path := g.cluster.Path(g.cluster.Queues[parent].Name)
			q.Parent = path[len(path)/maxDepth].Name
		}
		if g.on.has(Weights) {
			if q.Weight = g.Int64(1, 1000); g.Chance(0.1) {
				q.Weight = 0
			}
		}
		g.cluster.Queues = append(g.cluster.Queues, q)
		quotas = append(quotas, quota{setting(Guarantees, 0.7), setting(Limits, 0.6), setting(Borrowing, 0.4), setting(Borrowing, 0.4), g.sometimes(Guarantees, 0.3)})
	})
	return quotas
}

// leaf draws a queue that may hold jobs.
func (g *generator) leaf() string {
	if !g.on.has(Queues) {
		return ""
	}
	queues := g.cluster.Queues
	if g.scarce {
		queues = queues[max(len(queues)-2, 0):]
	}
	leaf := draw.OneOf(g.Source, queues...).Name
	for _, q := range g.cluster.Queues {
		if q.Parent == leaf {
			leaf = q.Name
		}
	}
	return leaf
}

// setQuotas gives the queues settings that a scheduler's validation would accept.
func (g *generator) setQuotas(quotas []quota) {
	c := g.cluster
	for i, drawn := range quotas {
		q := &c.Queues[i]
		used := c.Usage(q.Name)
		q.Guarantee, q.Limit = g.levelsAt(drawn.guarantee, used), g.levelsAt(drawn.limit, used)
		if demand := c.Demand(q.Name); drawn.exact && len(demand) > 0 {
			q.Guarantee = demand
		}
		if g.scarce && g.Chance(0.6) { // it borrows a little
			q.Guarantee = props.Resources{}
			for _, resource := range needed(used) {
				q.Guarantee[resource] = used[resource] - 1
			}
		}
		q.BorrowLimit, q.LendLimit = g.levelsAt(drawn.borrow, nil), g.levelsAt(drawn.lend, nil)
		if g.on.has(Borrowing) && q.Parent == "" {
			q.BorrowLimit, q.LendLimit = props.Resources{}, nil
			for _, resource := range g.resources {
				q.BorrowLimit[resource] = 0
			}
		}
	}
	for _, resource := range g.resources {
		if g.scenario != admitting && !g.on.has(Overfull) {
			left := c.Total()[resource]
			c.lowerGuarantees("", resource, &left)
		}
		for i := range slices.Backward(c.Queues) {
			c.raiseQuota(&c.Queues[i], resource, g.on.has(Overfull))
		}
		for _, q := range c.Queues {
			c.lowerLimit(q, resource)
		}
		if promised := c.guarantee(Queue{}, resource); g.scenario == admitting && promised > 0 {
			c.Nodes[0].Capacity[resource] += promised
		}
	}
}

// lowerGuarantees makes the guarantees below a queue fit in what is left.
func (c Cluster) lowerGuarantees(queue, resource string, left *int64) {
	for _, child := range c.Children(queue) {
		below := left
		if amount, set := child.Guarantee[resource]; set {
			amount = min(amount, *left)
			child.Guarantee[resource], *left, below = amount, *left-amount, &amount
		}
		c.lowerGuarantees(child.Name, resource, below)
	}
}

// raiseQuota makes a queue's settings cover its children's guarantees and,
// unless it may be over-full, its usage.
func (c Cluster) raiseQuota(q *Queue, resource string, overfull bool) {
	raise := func(setting props.Resources, least int64) {
		if amount, set := setting[resource]; set {
			setting[resource] = max(amount, least)
		}
	}
	raise(q.Guarantee, c.guarantee(Queue{Name: q.Name}, resource))
	var charge int64
	if !overfull {
		charge = c.charge(q.Name, resource, false)
	}
	if q.Parent == "" && q.BorrowLimit != nil && charge > c.guarantee(*q, resource) {
		if q.Guarantee == nil {
			q.Guarantee = props.Resources{}
		}
		q.Guarantee[resource] = charge
	}
	guarantee := c.guarantee(*q, resource)
	raise(q.BorrowLimit, charge-guarantee)
	raise(q.Limit, max(charge, guarantee))
	if lend, set := q.LendLimit[resource]; set {
		q.LendLimit[resource] = min(lend, guarantee)
	}
}

// lowerLimit keeps a queue's limit within those of its ancestors.
func (c Cluster) lowerLimit(q Queue, resource string) {
	for _, above := range c.Path(q.Parent) {
		if most, set := above.Limit[resource]; set && q.Limit[resource] > most {
			q.Limit[resource] = most
		}
	}
}
