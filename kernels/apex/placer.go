package apex

import "math/bits"

// A Kind is the form of a [Placement].
type Kind uint8

// The outcomes of a request.
const (
	Unplaceable Kind = iota // no request can be made until the cluster changes
	AnyHost                 // request it anywhere, with locality relaxed
	OnHost                  // request it on one host, with locality not relaxed
)

// String returns "unplaceable", "any" or "host".
func (k Kind) String() string {
	switch k {
	case AnyHost:
		return "any"
	case OnHost:
		return "host"
	}
	return "unplaceable"
}

// A Placement says where to request a container.
type Placement struct {
	Kind Kind
	Host int // -1 unless Kind is OnHost
}

// A Placer chooses hosts for the containers of one [Plan], and remembers its
// choices: a cohort follows its first member, and peers avoid each other. The zero
// Placer has no containers.
type Placer struct {
	cluster      *Cluster
	containers   []container
	memberships  []membership
	peers        peerHosts
	anyRequested bool // whether some cohort has a requested host

	steps, stepLimit int64
	limited          bool

	ids        nameTable
	priorities []int
	loads      int // so far, by which a PendingList sees a new plan

	// Only a load needs these.
	groups  nameTable
	firstIn []int32 // by group: the first container to name it
}

// A container takes one cache line, the cohort that it may lead included.
type container struct {
	own      cohort // in use if it is the leader
	need     amounts
	leader   int32 // the first container of its cohort
	given    int32 // the host that it was last given
	lastList int32 // during a load: the last list, from 1, to name it
	rule     rule
}

// A rule is how much a container cares where it runs.
type rule uint8

const (
	indifferent rule = iota
	preferring       // it has preferred peers, but takes any host rather than none
	bound            // it is grouped or has a strict peer
)

// A cohort is a set of containers that groups tie to one host.
type cohort struct {
	moveSteps   int64 // what it takes to remove its locations and add them again
	need        amounts
	bins        bins  // hold every running host that fits the need
	located     bool  // if not, it has no pin and its containers have no location
	settled     int32 // the host that it was last sent to
	requested   int32 // its pin until it is settled
	memberships int32 // the first of them, or none
	onlyList    int32 // that of its only membership, if its leader has that; or none
	lastList    int32 // during a load: the last list, from 1, to name one of its containers
}

// A membership is a container's entry in a list of peers. The list's multiset holds
// one copy of the container's location, if it has one, for each membership.
type membership struct {
	container, list int32
	next            int32 // of the same cohort, or none
	strict          bool
}

func (p *Placer) cohortOf(c *container) *cohort { return &p.containers[c.leader].own }

// Index returns the index of the container with an id, or -1.
func (p *Placer) Index(id string) int { return p.ids.find(id) }

// Place makes a first request for a container. It is sent to its cohort's host,
// or to the one that was asked for, if that is allowed. Otherwise, if it cares,
// it gets the first allowed host that fits the whole cohort, and if possible one
// without a preferred peer. As in Apex, the request is not deducted from the host,
// so several cohorts can be sent to a host that has room for one.
//
// It refuses an unknown index with [ErrUnknownContainer]. See also
// [Placer.SetStepLimit].
func (p *Placer) Place(container int) (Placement, error) {
	if !p.has(container) {
		return Placement{Unplaceable, none}, ErrUnknownContainer
	}
	c := &p.containers[container]

	// The commonest request is a cohort's first, with one list of peers. If the first
	// block worth a look has a host that suits, it is answered here, without a call.
	k := &c.own
	if k.onlyList == none || k.located {
		return p.placeInFull(c)
	}
	cluster, bins := p.cluster, k.bins
	w := cluster.start(bins)
	at := p.peers.at(k.onlyList, w)
	if at >= uint64(len(p.peers.bits)) || uint(w) >= uint(len(cluster.blocks)) {
		return p.placeInFull(c)
	}
	if b, peers := cluster.blocks[w], &p.peers.bits[at]; b.indexed.Load() {
		for left := b.in(bins) &^ *peers; left != 0; left &= left - 1 {
			if slot := bits.TrailingZeros64(left) & 63; b.hosts[slot].fits(k.need) {
				host := 64*w + slot
				*peers |= 1 << slot
				c.given, k.settled, k.located = int32(host), int32(host), true
				return Placement{OnHost, host}, nil
			}
		}
	}
	return p.placeInFull(c)
}

func (p *Placer) placeInFull(c *container) (Placement, error) {
	if p.outOfSteps() {
		return Placement{Unplaceable, none}, errOutOfSteps
	}
	return p.decide(c, true), nil
}

func (p *Placer) has(container int) bool { return uint(container) < uint(len(p.containers)) }

// ForgetPins unties each cohort from the host that it was sent to, so that its
// next member is placed afresh, on the requested host if that fits. Containers
// stay where they were sent, and their peers go on avoiding them.
func (p *Placer) ForgetPins() {
	p.peers.clear()
	for i := range p.containers {
		k := &p.containers[i].own
		k.settled = none
		p.addLocations(k)
	}
}

// Reset forgets every choice, as if the Placer were new.
func (p *Placer) Reset() {
	containers := p.containers
	for i := range containers {
		c := &containers[i]
		c.given, c.own.settled, c.own.located = none, none, false
	}
	p.peers.clear()
	for i := 0; p.anyRequested && i < len(containers); i++ {
		if k := &containers[i].own; k.requested != none {
			p.addLocations(k)
		}
	}
}
