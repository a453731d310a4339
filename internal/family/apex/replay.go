package apex

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

// A replay follows an answer through its steps. It knows what the answer has
// said so far and what the model's words mean, but not how hosts are chosen.
type replay struct {
	nodes             map[string]apexref.Node      // the latest report, by host
	cohort            map[string]string            // by container
	grouped           map[string]bool              // by container
	given             map[string]string            // by container
	need              map[string]apexref.Resources // by cohort
	pin               map[string]string            // by cohort
	settled           map[string]bool              // by cohort
	strict, preferred peerLists
}

func newReplay(m apexref.Model) *replay {
	r := &replay{
		nodes:   lists.ToMap(m.Nodes, func(n apexref.Node) (string, apexref.Node) { return n.Host, n }),
		cohort:  cohortsOf(m.Containers),
		grouped: map[string]bool{},
		given:   map[string]string{},
		need:    map[string]apexref.Resources{},
		pin:     map[string]string{},
		settled: map[string]bool{},
	}
	r.strict, r.preferred = newPeerLists(m.Strict, r.cohort), newPeerLists(m.Preferred, r.cohort)
	named := map[string]int{}
	for _, c := range m.Containers {
		k := r.cohort[c.ID]
		r.need[k] = apexref.Resources{Memory: r.need[k].Memory + c.Need.Memory, VCores: r.need[k].VCores + c.Need.VCores}
		for _, group := range c.Groups {
			named[group]++
			_, pinned := r.pin[k]
			if host, requested := m.Requested[group]; requested && !pinned {
				r.pin[k] = host
			}
		}
	}
	for _, c := range m.Containers {
		r.grouped[c.ID] = slices.ContainsFunc(c.Groups, func(group string) bool { return named[group] > 1 })
	}
	return r
}

// peerLists holds the lists that name a container, or any member of a cohort.
type peerLists struct{ ofContainer, ofCohort map[string][][]string }

func newPeerLists(lists [][]string, cohort map[string]string) peerLists {
	p := peerLists{map[string][][]string{}, map[string][][]string{}}
	for _, list := range lists {
		if list = slices.Compact(slices.Sorted(slices.Values(list))); len(list) > 1 {
			for _, id := range list {
				p.ofContainer[id] = append(p.ofContainer[id], list)
				p.ofCohort[cohort[id]] = append(p.ofCohort[cohort[id]], list)
			}
		}
	}
	return p
}

// locations returns where the peers of a container's cohort are.
func (r *replay) locations(container string, peers peerLists) map[string]bool {
	hosts, own := map[string]bool{}, r.cohort[container]
	for _, peer := range slices.Concat(peers.ofCohort[own]...) {
		host, located := r.given[peer]
		if !located {
			host, located = r.pin[r.cohort[peer]]
		}
		if located && r.cohort[peer] != own {
			hosts[host] = true
		}
	}
	return hosts
}

func (r *replay) runs(host string) bool {
	n, reported := r.nodes[host]
	return reported && running(&n)
}

func (r *replay) fits(container, host string) bool {
	n, need := r.nodes[host], r.need[r.cohort[container]]
	return n.Used.Memory+need.Memory <= n.Capacity.Memory && n.Used.VCores+need.VCores <= n.Capacity.VCores
}

// suitable lists the allowed hosts that fit a container's cohort, by name.
func (r *replay) suitable(container string) []string {
	banned := r.locations(container, r.strict)
	return slices.DeleteFunc(lists.Keys(r.nodes), func(host string) bool { return !r.runs(host) || banned[host] || !r.fits(container, host) })
}

// A requestCheck judges one placement by the state just before it.
type requestCheck func(*replay, apexref.Placement) error

// follow checks placements in turn, and takes in the hosts that they give.
func (r *replay) follow(check requestCheck, placements ...apexref.Placement) error {
	for _, p := range placements {
		if err := check(r, p); err != nil {
			return err
		}
		if k := r.cohort[p.Container]; p.Host != nil {
			r.given[p.Container], r.pin[k], r.settled[k] = *p.Host, *p.Host, true
		}
	}
	return nil
}

// followSteps takes in each report, and has check judge the next of the answers
// at each step that asks for one.
func followSteps(m apexref.Model, steps []apexref.ReissueStep, asks func(apexref.ReissueStep) bool, answers [][]apexref.Placement, check requestCheck) error {
	r := newReplay(m)
	for i, step := range steps {
		switch {
		case step.Report != nil:
			r.nodes[step.Report.Host] = *step.Report
		case asks(step) && len(answers) == 0:
			return fmt.Errorf("step %d has no answer", i)
		case asks(step):
			if err := r.follow(check, answers[0]...); err != nil {
				return fmt.Errorf("at step %d, %w", i, err)
			}
			answers = answers[1:]
		}
	}
	return nil
}

// cohortsOf maps each container's id to the id that stands for its cohort.
func cohortsOf(containers []apexref.Container) map[string]string {
	leader := lists.ToMap(containers, func(c apexref.Container) (string, string) { return c.ID, c.ID })
	var top func(id string) string
	top = func(id string) string {
		if leader[id] != id {
			leader[id] = top(leader[id])
		}
		return leader[id]
	}
	founder := map[string]string{} // by group
	for _, c := range containers {
		for _, group := range c.Groups {
			if _, named := founder[group]; !named {
				founder[group] = c.ID
			}
			leader[top(c.ID)] = top(founder[group])
		}
	}
	for id := range leader {
		top(id)
	}
	return leader
}
