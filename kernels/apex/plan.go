package apex

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A Plan is the containers of an application and the rules between them.
type Plan struct {
	Containers []Container

	// Requested maps a group to the host that the user asked for.
	Requested map[string]int

	// Strict and Preferred are lists of container ids. Two different
	// containers in one list must not, or should not, share a host.
	Strict, Preferred [][]string
}

// A Container holds one or more operators.
type Container struct {
	ID       string
	Need     Resources
	Priority int // handed on in each [Request]; it steers no choice

	// Groups has the node-local group of each operator. Containers that are
	// linked by common groups form a cohort, which is sent to one host.
	Groups []string
}

// NewPlacer copies a plan, to be placed on a cluster whose later reports it will
// see. Containers keep their indices.
//
// It refuses a bad plan with the errors of this package, a bad need or host with
// [kernels.ErrOutOfRange], and more than [kernels.MaxItems] containers with
// [kernels.ErrTooLarge].
func NewPlacer(cluster *Cluster, plan Plan) (*Placer, error) {
	if len(plan.Containers) > kernels.MaxItems {
		return nil, tooMany("containers", "MaxItems", kernels.MaxItems)
	}
	if cluster == nil {
		return nil, fmt.Errorf("%w: no cluster", kernels.ErrOutOfRange)
	}
	for group, host := range plan.Requested {
		if !cluster.has(host) {
			return nil, fmt.Errorf("%w: group %q requests host %d of %d", kernels.ErrOutOfRange, group, host, len(cluster.hosts))
		}
	}
	p := &Placer{cluster: cluster, index: make(map[string]int, len(plan.Containers)), stepLimit: math.MaxInt64}
	if err := p.addContainers(plan.Containers); err != nil {
		return nil, err
	}
	p.formCohorts(plan)
	p.peerLists = make([]peerHosts, len(plan.Strict)+len(plan.Preferred))
	for i, ids := range slices.Concat(plan.Strict, plan.Preferred) {
		if err := p.addPeers(&p.peerLists[i], ids, i < len(plan.Strict)); err != nil {
			return nil, err
		}
	}
	p.packMemberships()
	p.Reset()
	return p, nil
}

// packMemberships lays the memberships end to end in the order of their cohorts,
// in which a large plan reads them, and sets onlyPeers.
func (p *Placer) packMemberships() {
	total := 0
	for i := range p.cohorts {
		total += len(p.cohorts[i].memberships)
	}
	packed := make([]membership, 0, total)
	for i := range p.cohorts {
		k := &p.cohorts[i]
		packed = append(packed, k.memberships...)
		if k.memberships = packed[len(packed)-len(k.memberships):]; len(k.memberships) == 1 {
			k.memberships[0].container.onlyPeers = k.memberships[0].peers
		}
	}
}

func (p *Placer) addContainers(containers []Container) error {
	p.containers = make([]container, len(containers))
	for i, c := range containers {
		if !c.Need.valid() {
			return fmt.Errorf("%w: container %q needs %+v", kernels.ErrOutOfRange, c.ID, c.Need)
		}
		if p.Index(c.ID) >= 0 {
			return fmt.Errorf("%w: %q", ErrDuplicateContainer, c.ID)
		}
		p.index[c.ID] = i
		p.containers[i] = container{need: c.Need, priority: c.Priority}
	}
	return nil
}

func (p *Placer) formCohorts(plan Plan) {
	links := p.linkGroups(plan.Containers)
	p.cohorts = make([]cohort, 0, len(plan.Containers)) // containers point into it
	for i, c := range plan.Containers {
		first := &p.containers[links.find(i)]
		if first.cohort == nil {
			p.cohorts = append(p.cohorts, cohort{requested: none})
			first.cohort = &p.cohorts[len(p.cohorts)-1]
		}
		k := first.cohort
		p.containers[i].cohort = k
		k.demand = p.cluster.demand(Resources{k.need.Memory + c.Need.Memory, k.need.VCores + c.Need.VCores})
		for _, group := range c.Groups {
			if host, ok := plan.Requested[group]; ok && k.requested == none {
				k.requested = host
				p.requesting = append(p.requesting, k)
			}
		}
	}
}

// linkGroups joins the containers that name a common group. Whoever names a
// group that is named twice is bound to find a host.
func (p *Placer) linkGroups(containers []Container) forest {
	links := make(forest, len(containers))
	firstIn := map[string]int{}
	for i, c := range containers {
		links[i] = i
		for _, group := range c.Groups {
			first, named := firstIn[group]
			if !named {
				firstIn[group] = i
				continue
			}
			links[links.find(i)] = links.find(first)
			p.containers[i].rule, p.containers[first].rule = bound, bound
		}
	}
	return links
}

// A forest is a union-find structure: the parent of each index.
type forest []int

func (f forest) find(i int) int {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// addPeers makes the containers of one list its members. Strict lists must come
// before all preferred ones.
func (p *Placer) addPeers(peers *peerHosts, ids []string, strict bool) error {
	if i := slices.IndexFunc(ids, func(id string) bool { return p.Index(id) < 0 }); i >= 0 {
		return fmt.Errorf("%w: %q", ErrUnknownContainer, ids[i])
	}
	if ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) < 2 {
		return nil
	}
	var steps int64
	*peers, steps = newPeerHosts(len(ids), len(p.cluster.hosts))
	for _, id := range ids {
		c := &p.containers[p.Index(id)]
		if c.cohort.moveSteps += steps; !c.join(peers, strict) {
			return fmt.Errorf("%w: %q has a strict peer in its own cohort", ErrConflictingConstraints, id)
		}
	}
	return nil
}

// join reports false if the list is strict and names a second container of c's cohort.
func (c *container) join(peers *peerHosts, strict bool) bool {
	k := c.cohort
	if strict && len(k.memberships) > 0 && k.memberships[len(k.memberships)-1].peers == peers {
		return false
	}
	k.memberships = append(k.memberships, membership{c, peers})
	c.rule = max(c.rule, preferring)
	if strict {
		c.rule, k.strict = bound, len(k.memberships)
	}
	return true
}
