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
	requesting []*cohort // those with a requested host
	bags       []hostBag // the locations of each list of peers

	steps, stepLimit int64
}

type container struct {
	cohort   *cohort
	onlyBag  *hostBag // if it has its cohort's only seat
	given    int      // the host that it was last given
	rule     rule
	need     Resources
	priority int
}

// A rule is how much a container cares where it runs.
type rule uint8

const (
	indifferent rule = iota
	choosy           // it has preferred peers, but takes any host rather than none
	bound            // it is grouped or has a strict peer
)

// A cohort is a set of containers that groups tie to one host.
type cohort struct {
	demand
	settled   int    // the host that it was last sent to
	requested int    // its pin until it is settled
	seated    bool   // if not, it has no pin and its containers have no location
	seats     []seat // strict ones first
	strict    int    // how many of the seats are strict
	seatSteps int64  // what it takes to stand and sit again
}

// A seat is a container's entry in a list of peers. The bag holds one copy of
// the container's location, if it has one, for each seat.
type seat struct {
	container *container
	bag       *hostBag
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
	// candidate that those leave. That much is spelt out here, without a call.
	if bag, w := c.onlyBag, k.start(); bag != nil && !k.seated && bag.spilt == 0 && w < len(k.memory.words) {
		left := layer{w, k.candidates(w) &^ bag.atHand.in(w)}
		if host := left.first(); left.hosts != 0 && p.cluster.suits(&k.demand, host) && bag.atHand.take(layer{w, left.hosts & -left.hosts}) {
			c.given, k.settled, k.seated = host, host, true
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
	p.clearBags()
	for i := range p.cohorts {
		p.cohorts[i].settled = none
		p.cohorts[i].sit()
	}
}

// Reset forgets every choice, as if the Placer were new.
func (p *Placer) Reset() {
	p.clearBags()
	containers := p.containers
	for i := range containers {
		c := &containers[i]
		c.given, c.cohort.settled, c.cohort.seated = none, none, false
	}
	for _, k := range p.requesting {
		k.sit()
	}
}

func (p *Placer) clearBags() {
	for i := range p.bags {
		p.bags[i].clear()
	}
}

// decide answers a first or a repeat request. The cohort leaves its seats
// meanwhile, so that the bags hold just the hosts that it must avoid.
func (p *Placer) decide(c *container, first bool) Placement {
	k, host := c.cohort, none
	p.steps += stepsPerRequest + k.seatSteps
	if k.seated {
		k.stand()
		if first {
			host = p.followPin(k)
		}
	}
	if host == none && c.rule != indifferent {
		host = p.firstFit(&k.demand, k.seats)
		if host == none && k.strict < len(k.seats) {
			host = p.firstFit(&k.demand, k.seats[:k.strict])
		}
	}
	placement := Placement{AnyHost, host}
	if host != none {
		c.given, k.settled, placement.Kind = host, host, OnHost
	} else if c.rule == bound {
		placement.Kind = Unplaceable
	}
	k.sit()
	return placement
}

// firstFit returns the first running host that fits and is in none of the
// seats' bags, or none. It rules out 64 hosts at a time.
func (p *Placer) firstFit(d *demand, avoid []seat) int {
	steps := p.steps
	for w := d.start(); w < len(d.memory.words); w++ {
		left := layer{w, d.candidates(w)}
		for i := 0; i < len(avoid) && left.hosts != 0; i++ {
			left.hosts &^= avoid[i].bag.in(w)
			steps += stepsPerBag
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
	if pin == none || slices.ContainsFunc(k.seats[:k.strict], func(s seat) bool { return layerOf(pin).hosts&s.bag.in(pin>>6) != 0 }) {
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

// sit adds the locations of the cohort's containers to their bags.
func (k *cohort) sit() {
	k.seated = true
	for _, s := range k.seats {
		if host := k.location(s.container); host != none {
			s.bag.add(layerOf(host))
		}
	}
}

// stand takes them out again.
func (k *cohort) stand() {
	for _, s := range k.seats {
		if host := k.location(s.container); host != none {
			s.bag.remove(layerOf(host))
		}
	}
}
