package apexref

import (
	"cmp"

	"github.com/schedkern/schedkern/kernels"
)

// A state is a plan and the latest report on each host, in scan order.
type state struct {
	plan
	nodes    []Node
	position map[string]int // in nodes, by host
	steps    int
}

// newState takes in a model. Later lists the reports that its steps will bring.
func newState(m Model, later []Node, steps int) (*state, error) {
	hosts := map[string]bool{}
	for _, nodes := range [][]Node{m.Nodes, later} {
		for _, n := range nodes {
			hosts[n.Host] = true
		}
	}
	for _, host := range m.Requested {
		hosts[host] = true
	}
	if err := cmp.Or(
		checkLimit("MaxNodes", kernels.MaxNodes, len(hosts)),
		checkLimit("MaxItems", kernels.MaxItems, max(len(m.Containers), steps)),
	); err != nil {
		return nil, err
	}
	s := &state{position: map[string]int{}}
	for _, n := range m.Nodes {
		if err := s.report(n); err != nil {
			return nil, err
		}
	}
	var err error
	s.plan, err = newPlan(m)
	return s, err
}

func (s *state) report(n Node) error {
	if err := checkNumbers(n.Host, n.Capacity.Memory, n.Capacity.VCores, n.Used.Memory, n.Used.VCores); err != nil {
		return err
	}
	if i, known := s.position[n.Host]; known {
		s.nodes[i] = n
	} else {
		s.position[n.Host] = len(s.nodes)
		s.nodes = append(s.nodes, n)
	}
	return nil
}

func running(n Node) bool { return n.State == nil || *n.State == "running" }

func fits(n Node, k *cohort) bool {
	return n.Capacity.Memory-n.Used.Memory >= k.need.Memory && n.Capacity.VCores-n.Used.VCores >= k.need.VCores
}

// firstRequest follows the cohort's pin if it can.
func (s *state) firstRequest(c *container) Placement {
	if k := c.cohort; k.pin != nil {
		i, reported := s.position[*k.pin]
		allowed := reported && running(s.nodes[i]) && !s.avoided(k, k.strict)[*k.pin]
		if allowed && (k.settled || fits(s.nodes[i], k)) {
			return give(c, *k.pin)
		}
	}
	return s.repeatRequest(c)
}

func (s *state) repeatRequest(c *container) Placement {
	relax := true
	anyHost := Placement{Container: c.ID, Kind: AnyHost, RelaxLocality: &relax}
	if !c.grouped && !c.hasStrictPeer && !c.hasPreferredPeer {
		return anyHost
	}
	k := c.cohort
	banned := s.avoided(k, k.strict)
	for _, disliked := range []map[string]bool{s.avoided(k, k.preferred), nil} {
		for _, n := range s.nodes {
			if s.steps++; running(n) && fits(n, k) && !banned[n.Host] && !disliked[n.Host] {
				return give(c, n.Host)
			}
		}
	}
	if c.grouped || c.hasStrictPeer {
		return Placement{Container: c.ID, Kind: Unplaceable}
	}
	return anyHost
}

// avoided returns the locations of the listed containers outside the cohort.
func (s *state) avoided(k *cohort, lists [][]*container) map[string]bool {
	hosts := map[string]bool{}
	for _, list := range lists {
		s.steps += stepsPerRecord * len(list)
		for _, peer := range list {
			if host := peer.location(); host != nil && peer.cohort != k {
				hosts[*host] = true
			}
		}
	}
	return hosts
}

func give(c *container, host string) Placement {
	c.given, c.cohort.pin, c.cohort.settled = &host, &host, true
	answer := host // the caller may write to it
	return Placement{Container: c.ID, Kind: OnHost, Host: &answer, RelaxLocality: new(bool)}
}
