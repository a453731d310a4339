package apex

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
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

// Peers is one list of container ids: see [Plan.Strict].
type Peers struct {
	IDs    []string
	Strict bool // or else preferred
}

// NewPlacer returns a placer that has loaded a plan: see [Placer.Load].
func NewPlacer(cluster *Cluster, plan Plan) (*Placer, error) {
	p, strict := new(Placer), len(plan.Strict)
	err := p.Load(cluster, plan.Requested,
		len(plan.Containers), func(i int) (string, Resources, int, []string, error) {
			c := &plan.Containers[i]
			return c.ID, c.Need, c.Priority, c.Groups, nil
		},
		strict+len(plan.Preferred), func(i int) (Peers, error) {
			if i < strict {
				return Peers{plan.Strict[i], true}, nil
			}
			return Peers{plan.Preferred[i-strict], false}, nil
		})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Load makes p a new placer of the parts of a [Plan], on a cluster whose later
// reports it will see. Containers keep their indices, and come in parts as the
// reports of [Cluster.Load] do. A [PendingList] of p is emptied.
//
// It refuses a bad plan with the errors of this package, a bad need or host with
// [kernels.ErrOutOfRange], and more than [kernels.MaxItems] containers with
// [kernels.ErrTooLarge]. The placer then has no containers.
func (p *Placer) Load(cluster *Cluster, requested map[string]int,
	containers int, container func(i int) (id string, need Resources, priority int, groups []string, err error),
	lists int, list func(i int) (Peers, error),
) error {
	p.cluster, p.steps = cluster, 0
	p.loads++
	err := cmp.Or(checkCount(containers, "containers", "MaxItems", kernels.MaxItems),
		checkCount(lists, "lists of peers", "MaxInt32", math.MaxInt32), checkRequested(cluster, requested))
	if err == nil {
		p.clearPlan(containers, lists)
		err = p.loadContainers(requested, container)
	}
	if err == nil {
		err = p.loadPeers(list)
	}
	if err != nil {
		p.clearPlan(0, 0)
	}
	p.Reset()
	return err
}

func checkRequested(cluster *Cluster, requested map[string]int) error {
	if cluster == nil {
		return fmt.Errorf("%w: no cluster", kernels.ErrOutOfRange)
	}
	for group, host := range requested {
		if !cluster.has(host) {
			return fmt.Errorf("%w: group %q requests host %d of %d", kernels.ErrOutOfRange, group, host, cluster.size)
		}
	}
	return nil
}

// clearPlan makes room for a plan.
func (p *Placer) clearPlan(containers, lists int) {
	p.ids.reset(containers)
	p.groups.reset(0)
	p.containers, p.priorities = scratch.Resized(p.containers, containers), scratch.Resized(p.priorities, containers)
	p.peers.overflow = scratch.Zeroed(p.peers.overflow, lists)
	p.firstIn, p.memberships, p.anyRequested = p.firstIn[:0], p.memberships[:0], false
}

// loadContainers gives each container a cohort of its own, and then merges those
// that groups link.
func (p *Placer) loadContainers(requested map[string]int, at func(i int) (string, Resources, int, []string, error)) error {
	for i := range p.containers {
		id, resources, priority, groups, err := at(i)
		if err != nil {
			return fmt.Errorf("container %d: %w", i, err)
		}
		if !resources.valid() {
			return fmt.Errorf("%w: container %q needs %+v", kernels.ErrOutOfRange, id, resources)
		}
		if _, isNew := p.ids.intern(id); !isNew {
			return fmt.Errorf("%w: %q", ErrDuplicateContainer, id)
		}
		c, need := &p.containers[i], amounts{uint32(resources.Memory), uint32(resources.VCores)}
		*c = container{}
		c.need, c.leader, p.priorities[i] = need, int32(i), priority
		k := &c.own
		k.need, k.bins, k.requested, k.memberships, k.onlyList = need, need.bins(), none, none, none
		for _, group := range groups {
			p.joinGroup(int32(i), group)
			if host, ok := requested[group]; ok && k.requested == none {
				k.requested, p.anyRequested = int32(host), true
			}
		}
	}
	if len(p.firstIn) > 0 {
		p.mergeCohorts()
	}
	return nil
}

// joinGroup links container i to the first that named a group. Whoever names a
// group that is named twice is bound to find a host.
func (p *Placer) joinGroup(i int32, group string) {
	number, isNew := p.groups.intern(group)
	if isNew {
		p.firstIn = append(p.firstIn, i)
		return
	}
	first := p.firstIn[number]
	a, b := p.findLeader(i), p.findLeader(first)
	p.containers[max(a, b)].leader = min(a, b)
	p.containers[i].rule, p.containers[first].rule = bound, bound
}

// findLeader returns the first of the containers that are linked to i. It is the
// find of a union-find, with path halving.
func (p *Placer) findLeader(i int32) int32 {
	for c := &p.containers[i]; c.leader != i; c = &p.containers[i] {
		c.leader = p.containers[c.leader].leader
		i = c.leader
	}
	return i
}

func (p *Placer) mergeCohorts() {
	for i := range p.containers {
		c := &p.containers[i]
		if c.leader = p.findLeader(c.leader); int(c.leader) == i {
			continue
		}
		k := p.cohortOf(c)
		k.need = k.need.plus(c.need)
		k.bins = k.need.bins()
		if k.requested == none {
			k.requested = c.own.requested
		}
	}
}

func (p *Placer) loadPeers(at func(i int) (Peers, error)) error {
	for list := range p.peers.overflow {
		peers, err := at(list)
		if err == nil {
			err = p.addPeers(int32(list), peers)
		}
		if err != nil {
			return fmt.Errorf("list %d of peers: %w", list, err)
		}
	}
	p.peers.allocate(p.cluster.size)
	return nil
}

// addPeers gives a membership to each container that a list names, if it names two.
func (p *Placer) addPeers(list int32, peers Peers) (conflict error) {
	ids := peers.IDs
	if err := checkCount(len(p.memberships)+len(ids), "peers in all", "MaxInt32", math.MaxInt32); err != nil {
		return err
	}
	alone := !slices.ContainsFunc(ids, func(id string) bool { return id != ids[0] })
	steps, stamp, rule := moveSteps(len(ids), p.cluster.size), list+1, preferring
	if peers.Strict {
		rule = bound
	}
	p.peers.overflow[list].peers = len(ids)
	for _, id := range ids {
		i := p.ids.find(id)
		if i < 0 {
			return fmt.Errorf("%w: %q", ErrUnknownContainer, id)
		}
		c := &p.containers[i]
		if alone || c.lastList == stamp {
			continue
		}
		k := p.cohortOf(c)
		if peers.Strict && k.lastList == stamp && conflict == nil {
			conflict = fmt.Errorf("%w: %q has a strict peer in its own cohort", ErrConflictingConstraints, id)
		}
		c.rule, c.lastList, k.lastList = max(c.rule, rule), stamp, stamp
		if k.onlyList = none; k.memberships == none && k == &c.own {
			k.onlyList = list
		}
		p.memberships = append(p.memberships, membership{int32(i), list, k.memberships, peers.Strict})
		k.memberships, k.moveSteps = int32(len(p.memberships)-1), k.moveSteps+steps
	}
	return conflict
}
