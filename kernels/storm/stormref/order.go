package stormref

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// A Kind tells a source of tuples from a component that processes them.
type Kind string

// The kinds of component.
const (
	Spout Kind = "spout"
	Bolt  Kind = "bolt"
)

// UnmarshalText accepts only the known kinds.
func (k *Kind) UnmarshalText(text []byte) error {
	if *k = Kind(text); *k != Spout && *k != Bolt {
		return fmt.Errorf("unknown kind of component %q: want %q or %q", text, Spout, Bolt)
	}
	return nil
}

// ExecutorOrderIn is the input of storm.executor_order.
type ExecutorOrderIn struct {
	Components []Component `json:"components"`
}

// A Component is a spout or a bolt. An id that starts with two underscores
// marks a system component.
type Component struct {
	ID        string   `json:"id"`
	Kind      Kind     `json:"kind,omitzero"`
	Executors int64    `json:"executors"`
	Placed    int64    `json:"placed"`
	Inputs    []string `json:"inputs"`
}

// ExecutorOrderOut is the answer of storm.executor_order: the component of each
// pending executor, in the order in which they are to be placed.
type ExecutorOrderOut struct {
	Order []string `json:"order"`
}

// ExecutorOrder orders the pending executors so that connected ones come together.
func ExecutorOrder(in ExecutorOrderIn) (ExecutorOrderOut, error) {
	if err := cmp.Or(checkTopology(in.Components), checkPending(in.Components)); err != nil {
		return ExecutorOrderOut{}, err
	}
	order, err := executorOrder(in.Components)
	return ExecutorOrderOut{order}, err
}

func system(id string) bool { return strings.HasPrefix(id, "__") }

func checkTopology(components []Component) error {
	if err := checkLimit("MaxItems", kernels.MaxItems, len(components)); err != nil {
		return err
	}
	var ids []string
	readable := map[string]bool{}
	for _, c := range components {
		ids = append(ids, c.ID)
		readable[c.ID] = !system(c.ID)
	}
	for _, c := range components {
		if c.Kind != Spout && c.Kind != Bolt || c.Executors < 0 {
			return outOfRange("component %q is of kind %q with %d executors", c.ID, c.Kind, c.Executors)
		}
		for _, input := range c.Inputs {
			if system(c.ID) || !readable[input] {
				return outOfRange("component %q cannot read from %q", c.ID, input)
			}
		}
	}
	most := int64(0)
	for _, c := range components {
		most = max(most, c.Executors)
	}
	return cmp.Or(checkUnique("component", ids), checkLimit("MaxExecutors", MaxExecutors, most))
}

func checkPending(components []Component) error {
	pending := int64(0)
	for _, c := range components {
		if c.Placed < 0 || c.Placed > c.Executors {
			return outOfRange("component %q has %d of %d executors placed", c.ID, c.Placed, c.Executors)
		}
		pending += c.Executors - c.Placed
	}
	return checkLimit("MaxItems", kernels.MaxItems, pending)
}

// A graph holds the ordinary components, by id.
type graph struct {
	executors  map[string]int64
	neighbours map[string]map[string]bool
}

func newGraph(components []Component) graph {
	g := graph{map[string]int64{}, map[string]map[string]bool{}}
	for _, c := range components {
		g.executors[c.ID] = c.Executors
		g.neighbours[c.ID] = map[string]bool{}
	}
	for _, c := range components {
		for _, input := range c.Inputs {
			g.neighbours[c.ID][input] = true
			g.neighbours[input][c.ID] = true
		}
	}
	return g
}

// centres lists the components by weight descending.
func (g graph) centres() []string {
	weight := map[string]*big.Int{}
	for c, neighbours := range g.neighbours {
		sum := int64(0)
		for d := range neighbours {
			sum += g.executors[d]
		}
		weight[c] = product(g.executors[c], sum)
	}
	return slices.SortedFunc(maps.Keys(weight), func(a, b string) int {
		return cmp.Or(weight[b].Cmp(weight[a]), compareIDs(a, b))
	})
}

// ring lists c and then its neighbours, lightest first.
func (g graph) ring(c string) []string {
	weight := map[string]*big.Int{}
	for d := range g.neighbours[c] {
		weight[d] = product(g.executors[c], g.executors[d])
	}
	return append([]string{c}, slices.SortedFunc(maps.Keys(weight), func(a, b string) int {
		return cmp.Or(weight[a].Cmp(weight[b]), compareIDs(a, b))
	})...)
}

func product(a, b int64) *big.Int { return new(big.Int).Mul(big.NewInt(a), big.NewInt(b)) }

func executorOrder(components []Component) ([]string, error) {
	ordinary := slices.DeleteFunc(slices.Clone(components), func(c Component) bool { return system(c.ID) })
	if !slices.ContainsFunc(ordinary, func(c Component) bool { return c.Kind == Spout }) {
		return nil, ErrNoSpout
	}
	pending := map[string]int64{}
	for _, c := range ordinary {
		pending[c.ID] = c.Executors - c.Placed
	}
	var order []string
	g := newGraph(ordinary)
	for _, centre := range g.centres() {
		for ring := g.ring(centre); len(ring) > 0; {
			for _, c := range ring {
				if pending[c] > 0 {
					pending[c]--
					order = append(order, c)
				}
			}
			ring = slices.DeleteFunc(ring, func(c string) bool { return pending[c] == 0 })
		}
	}
	return order, nil
}
