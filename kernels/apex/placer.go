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

// decide answers a first or a repeat request. The cohort's own locations are
// removed meanwhile, so that its lists of peers hold just the hosts to avoid.
func (p *Placer) decide(c *container, first bool) Placement {
	k, host := p.cohortOf(c), none
	p.steps += stepsPerRequest + k.moveSteps
	if k.located {
		p.removeLocations(k)
		if first {
			host = p.followPin(k)
		}
	}
	if host == none && c.rule != indifferent {
		host = p.firstFit(k)
	}
	placement := Placement{AnyHost, host}
	if host != none {
		c.given, k.settled, placement.Kind = int32(host), int32(host), OnHost
	} else if c.rule == bound {
		placement.Kind = Unplaceable
	}
	p.addLocations(k)
	return placement
}

// firstFit returns the first running host that fits a cohort and holds no peer of
// it; failing that, the first that holds no strict peer; or none. It rules out 64
// hosts at a time.
func (p *Placer) firstFit(k *cohort) int {
	disliked := none
	for w := p.cluster.start(k.bins); w < len(p.cluster.blocks); w++ {
		p.steps += stepsPerWord
		b := p.cluster.indexedBlock(w)
		left := b.in(k.bins)
		if left == 0 {
			continue
		}
		strict, all := p.peersIn(k, w)
		if fitting := b.fitting(left&^all, k.need); fitting != 0 {
			return mask{w, fitting}.first()
		}
		p.steps += stepsPerHost * int64(bits.OnesCount64(left&^strict))
		if disliked == none {
			if fitting := b.fitting(left&all&^strict, k.need); fitting != 0 {
				disliked = mask{w, fitting}.first()
			}
		}
	}
	return disliked
}

// peersIn returns the hosts of a word that hold a cohort's strict peers, and any of its peers.
func (p *Placer) peersIn(k *cohort, w int) (strict, all uint64) {
	for i := k.memberships; i != none; {
		m := &p.memberships[i]
		var hosts uint64
		if at := p.peers.at(m.list, w); at < uint64(len(p.peers.bits)) {
			hosts = p.peers.bits[at]
		} else {
			hosts = p.peers.overflow[m.list].in(w)
		}
		if all |= hosts; m.strict {
			strict |= hosts
		}
		i, p.steps = m.next, p.steps+stepsPerList
	}
	return strict, all
}

// followPin returns the cohort's pin if a first request goes there, or none.
func (p *Placer) followPin(k *cohort) int {
	pin := k.pin()
	if !p.cluster.has(pin) {
		return none
	}
	banned, _ := p.peersIn(k, maskOf(pin).word)
	if h := p.cluster.host(pin); banned&maskOf(pin).hosts == 0 && h.memory != notRunning && (k.settled != none || h.fits(k.need)) {
		return pin
	}
	return none
}

func (k *cohort) pin() int {
	if k.settled != none {
		return int(k.settled)
	}
	return int(k.requested)
}

func (k *cohort) location(c *container) int {
	if c.given != none {
		return int(c.given)
	}
	return k.pin()
}

// addLocations adds the locations of a cohort's containers to their lists of peers.
func (p *Placer) addLocations(k *cohort) {
	k.located = true
	for i := k.memberships; i != none; i = p.memberships[i].next {
		m := &p.memberships[i]
		if host := k.location(&p.containers[m.container]); host != none && !p.peers.addBit(m.list, maskOf(host)) {
			p.peers.addOverflow(m.list, maskOf(host))
		}
	}
}

// removeLocations takes them out again.
func (p *Placer) removeLocations(k *cohort) {
	for i := k.memberships; i != none; i = p.memberships[i].next {
		m := &p.memberships[i]
		if host := k.location(&p.containers[m.container]); host != none {
			p.peers.remove(m.list, maskOf(host))
		}
	}
}
