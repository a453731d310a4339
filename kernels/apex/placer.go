package apex

import "slices"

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
// choices: a cohort follows its first member, and peers avoid each other.
type Placer struct {
	cluster    *Cluster
	index      map[string]int
	containers []container
	cohorts    []cohort
	requesting []*cohort   // those with a requested host
	peerLists  []peerHosts // the locations of each list of peers

	steps, stepLimit int64
}

type container struct {
	cohort    *cohort
	onlyPeers *peerHosts // if it has its cohort's only membership
	given     int        // the host that it was last given
	rule      rule
	need      Resources
	priority  int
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
	demand
	settled     int          // the host that it was last sent to
	requested   int          // its pin until it is settled
	located     bool         // if not, it has no pin and its containers have no location
	memberships []membership // strict ones first
	strict      int          // how many of the memberships are strict
	moveSteps   int64        // what it takes to remove its locations and add them again
}

// A membership is a container's entry in a list of peers. The list's multiset holds
// one copy of the container's location, if it has one, for each membership.
type membership struct {
	container *container
	peers     *peerHosts
}

// Index returns the index of the container with an id, or -1.
func (p *Placer) Index(id string) int {
	if i, ok := p.index[id]; ok {
		return i
	}
	return -1
}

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
	k := c.cohort

	// Most cohorts are placed once, have one list of peers, and take the first
	// candidate that holds no peer. That case is handled here, without a call.
	if peers, w := c.onlyPeers, k.start(); peers != nil && !k.located && peers.overflow == 0 && w < len(k.memory.words) {
		left := mask{w, k.candidates(w) &^ peers.inline.in(w)}
		if host := left.first(); left.hosts != 0 && p.cluster.suits(&k.demand, host) && peers.inline.take(mask{w, left.hosts & -left.hosts}) {
			c.given, k.settled, k.located = host, host, true
			return Placement{OnHost, host}, nil
		}
	}
	if p.steps > p.stepLimit {
		return Placement{Unplaceable, none}, errOutOfSteps
	}
	return p.decide(c, true), nil
}

func (p *Placer) has(container int) bool { return uint(container) < uint(len(p.containers)) }

// ForgetPins unties each cohort from the host that it was sent to, so that its
// next member is placed afresh, on the requested host if that fits. Containers
// stay where they were sent, and their peers go on avoiding them.
func (p *Placer) ForgetPins() {
	p.clearPeerLists()
	for i := range p.cohorts {
		p.cohorts[i].settled = none
		p.cohorts[i].addLocations()
	}
}

// Reset forgets every choice, as if the Placer were new.
func (p *Placer) Reset() {
	p.clearPeerLists()
	containers := p.containers
	for i := range containers {
		c := &containers[i]
		c.given, c.cohort.settled, c.cohort.located = none, none, false
	}
	for _, k := range p.requesting {
		k.addLocations()
	}
}

func (p *Placer) clearPeerLists() {
	for i := range p.peerLists {
		p.peerLists[i].clear()
	}
}

// decide answers a first or a repeat request. The cohort's own locations are
// removed meanwhile, so that its lists of peers hold just the hosts to avoid.
func (p *Placer) decide(c *container, first bool) Placement {
	k, host := c.cohort, none
	p.steps += stepsPerRequest + k.moveSteps
	if k.located {
		k.removeLocations()
		if first {
			host = p.followPin(k)
		}
	}
	if host == none && c.rule != indifferent {
		host = p.firstFit(&k.demand, k.memberships)
		if host == none && k.strict < len(k.memberships) {
			host = p.firstFit(&k.demand, k.memberships[:k.strict])
		}
	}
	placement := Placement{AnyHost, host}
	if host != none {
		c.given, k.settled, placement.Kind = host, host, OnHost
	} else if c.rule == bound {
		placement.Kind = Unplaceable
	}
	k.addLocations()
	return placement
}

// firstFit returns the first running host that fits and is no location in
// the lists to avoid, or none. It rules out 64 hosts at a time.
func (p *Placer) firstFit(d *demand, avoid []membership) int {
	steps := p.steps
	for w := d.start(); w < len(d.memory.words); w++ {
		left := mask{w, d.candidates(w)}
		for i := 0; i < len(avoid) && left.hosts != 0; i++ {
			left.hosts &^= avoid[i].peers.in(w)
			steps += stepsPerList
		}
		for steps++; left.hosts != 0; left.hosts &= left.hosts - 1 {
			if steps += stepsPerHost; p.cluster.suits(d, left.first()) {
				p.steps = steps
				return left.first()
			}
		}
	}
	p.steps = steps
	return none
}

// followPin returns the cohort's pin if a first request goes there, or none.
func (p *Placer) followPin(k *cohort) int {
	pin := k.pin()
	if pin == none || slices.ContainsFunc(k.memberships[:k.strict], func(s membership) bool { return maskOf(pin).hosts&s.peers.in(pin>>6) != 0 }) {
		return none
	}
	if h := &p.cluster.hosts[pin]; h.running && (k.settled != none || h.fits(k.need)) {
		return pin
	}
	return none
}

func (k *cohort) pin() int {
	if k.settled != none {
		return k.settled
	}
	return k.requested
}

func (k *cohort) location(c *container) int {
	if c.given != none {
		return c.given
	}
	return k.pin()
}

// addLocations adds the locations of the cohort's containers to their lists of peers.
func (k *cohort) addLocations() {
	k.located = true
	for _, s := range k.memberships {
		if host := k.location(s.container); host != none {
			s.peers.add(maskOf(host))
		}
	}
}

// removeLocations takes them out again.
func (k *cohort) removeLocations() {
	for _, s := range k.memberships {
		if host := k.location(s.container); host != none {
			s.peers.remove(maskOf(host))
		}
	}
}
