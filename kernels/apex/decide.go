package apex

import "math/bits"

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
		var hosts uint64 // a method for this would be too large to inline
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
