package apex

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
	bags       []hostBag // the locations of each list of peers
}

type container struct {
	cohort   *cohort
	given    int // the host that it was last given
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
	pin       int
	settled   bool
	requested int // its first pin
	seats     []seat
	bags      []*hostBag // of its seats, each once, strict ones first
	strict    int        // how many of bags are strict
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
// without a preferred peer.
func (p *Placer) Place(container int) (Placement, error) {
	if !p.has(container) {
		return Placement{Unplaceable, none}, ErrUnknownContainer
	}
	return p.request(&p.containers[container], true), nil
}

func (p *Placer) has(container int) bool { return uint(container) < uint(len(p.containers)) }

// ForgetPins unties each cohort from the host that it was sent to, so that its
// next member is placed afresh, on the requested host if that fits. Containers
// stay where they were sent, and their peers go on avoiding them.
func (p *Placer) ForgetPins() {
	for i := range p.bags {
		p.bags[i].layers = p.bags[i].layers[:0]
	}
	for i := range p.cohorts {
		k := &p.cohorts[i]
		k.pin, k.settled = k.requested, false
		k.sit()
	}
}

// Reset forgets every choice, as if the Placer were new.
func (p *Placer) Reset() {
	for i := range p.containers {
		p.containers[i].given = none
	}
	p.ForgetPins()
}

// request answers a first or a repeat request. The cohort leaves its seats
// meanwhile, so that the bags hold just the hosts that it must avoid.
func (p *Placer) request(c *container, first bool) Placement {
	k := c.cohort
	k.stand()
	host := none
	switch {
	case first && k.pin != none && p.canFollowPin(k):
		host = k.pin
	case c.rule != indifferent:
		host = p.cluster.firstFit(&k.demand, k.bags)
		if host == none && k.strict < len(k.bags) {
			host = p.cluster.firstFit(&k.demand, k.bags[:k.strict])
		}
	}
	kind := AnyHost
	if host != none {
		kind, c.given, k.pin, k.settled = OnHost, host, host, true
	} else if c.rule == bound {
		kind = Unplaceable
	}
	k.sit()
	return Placement{kind, host}
}

func (p *Placer) canFollowPin(k *cohort) bool {
	for _, bag := range k.bags[:k.strict] {
		if bag.has(k.pin) {
			return false
		}
	}
	h := &p.cluster.hosts[k.pin]
	return h.running && (k.settled || h.fits(k.need))
}

func (k *cohort) sit() {
	for _, s := range k.seats {
		if host := k.location(s.container); host != none {
			s.bag.add(host)
		}
	}
}

func (k *cohort) stand() {
	for _, s := range k.seats {
		if host := k.location(s.container); host != none {
			s.bag.remove(host)
		}
	}
}

func (k *cohort) location(c *container) int {
	if c.given != none {
		return c.given
	}
	return k.pin
}
