package apexref

import (
	"fmt"
	"slices"
)

// A container is a [Container] with all that the plan says about it.
type container struct {
	Container
	cohort           *cohort
	grouped          bool
	hasStrictPeer    bool
	hasPreferredPeer bool
	given            *string // the host it was last given
}

// A cohort is a connected set of containers that share groups.
type cohort struct {
	need              Resources
	pin               *string
	settled           bool
	strict, preferred [][]*container // the peer lists that name one of its containers
}

// A plan holds the containers by id.
type plan map[string]*container

func newPlan(m Model) (plan, error) {
	p := plan{}
	for _, c := range m.Containers {
		if err := checkNumbers(c.ID, c.Need.Memory, c.Need.VCores); err != nil {
			return nil, err
		}
		if p[c.ID] != nil {
			return nil, fmt.Errorf("%w: %q", ErrDuplicateContainer, c.ID)
		}
		p[c.ID] = &container{Container: c}
	}
	p.formCohorts(m)
	for _, ids := range m.Strict {
		if err := p.addStrict(ids); err != nil {
			return nil, err
		}
	}
	for _, ids := range m.Preferred {
		if err := p.addPreferred(ids); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p plan) find(id string) (*container, error) {
	if p[id] == nil {
		return nil, fmt.Errorf("%w: %q", ErrUnknownContainer, id)
	}
	return p[id], nil
}

func (p plan) formCohorts(m Model) {
	members := map[string][]*container{} // by group, once for each operator
	for _, c := range m.Containers {
		for _, group := range c.Groups {
			members[group] = append(members[group], p[c.ID])
		}
	}
	for _, named := range members {
		for _, c := range named {
			c.grouped = c.grouped || len(named) >= 2
		}
	}
	for _, listed := range m.Containers {
		c := p[listed.ID]
		if c.cohort == nil {
			spread(c, members)
		}
		c.cohort.need.Memory += c.Need.Memory
		c.cohort.need.VCores += c.Need.VCores
		for _, group := range c.Groups {
			if host, ok := m.Requested[group]; ok && c.cohort.pin == nil {
				c.cohort.pin = &host
			}
		}
	}
}

// spread gives a new cohort to first and to every container linked to it. It
// takes the groups that it crosses out of members.
func spread(first *container, members map[string][]*container) {
	k := &cohort{}
	for todo := []*container{first}; len(todo) > 0; todo = todo[1:] {
		if c := todo[0]; c.cohort == nil {
			c.cohort = k
			for _, group := range c.Groups {
				todo = append(todo, members[group]...)
				delete(members, group)
			}
		}
	}
}

// peers returns the different containers that one list names, or none if there
// are not two of them.
func (p plan) peers(ids []string) ([]*container, error) {
	var list []*container
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		c, err := p.find(id)
		if err != nil {
			return nil, err
		}
		list = append(list, c)
	}
	if len(list) < 2 {
		return nil, nil
	}
	return list, nil
}

func (p plan) addStrict(ids []string) error {
	list, err := p.peers(ids)
	seen := map[*cohort]*container{}
	for _, c := range list {
		if mate := seen[c.cohort]; mate != nil {
			return fmt.Errorf("%w: %q and %q", ErrConflictingConstraints, mate.ID, c.ID)
		}
		seen[c.cohort] = c
		c.hasStrictPeer = true
		c.cohort.strict = append(c.cohort.strict, list)
	}
	return err
}

func (p plan) addPreferred(ids []string) error {
	list, err := p.peers(ids)
	seen := map[*cohort]bool{}
	for _, c := range list {
		c.hasPreferredPeer = true
		if !seen[c.cohort] {
			seen[c.cohort] = true
			c.cohort.preferred = append(c.cohort.preferred, list)
		}
	}
	return err
}

// location is the host that the container's peers avoid, if there is one.
func (c *container) location() *string {
	if c.given != nil {
		return c.given
	}
	return c.cohort.pin
}
