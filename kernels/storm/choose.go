package storm

import "math/bits"

// Storm ranks every rack and node for each executor, yet only the first node
// that fits matters. Two facts find that node without a ranking:
//
//   - Free vectors only shrink during a schedule. A node that a component does
//     not fit is struck off that component's shortlist for good, and so is a
//     rack that has no node left on it.
//   - Counts outrank scores. Members that hold no executor are looked at only if
//     no other fits, and scores are computed only for those that share the
//     highest count.

// A shortlist holds the places that one component may still fit.
type shortlist struct {
	component            int // -1 if none is using it
	open                 bitset
	favoured, unfavoured int // how many of each list it is known not to fit
}

// shortlistWords bounds the memory of all shortlists, at 32 MiB. Components
// share them beyond that, and one that loses its list starts a new one.
const shortlistWords = 1 << 22

func (c *Cluster) resetShortlists(components int) {
	n := min(components, shortlistWords/len(c.unlisted))
	for len(c.shortlists) < n {
		c.shortlists = append(c.shortlists, shortlist{open: make(bitset, len(c.unlisted))})
	}
	for i := range n {
		c.shortlists[i].component = -1
	}
}

func (c *Cluster) shortlist(component int) *shortlist {
	slot := component
	if slot >= len(c.shortlists) {
		slot %= len(c.shortlists)
	}
	s := &c.shortlists[slot]
	if s.component != component {
		*s = shortlist{component: component, open: s.open}
		copy(s.open, c.unlisted)
	}
	return s
}

// choose returns the node that an executor goes to, or -1 if it fits none.
func (c *Cluster) choose(s *shortlist, request []float64, preferences *Situation) int {
	if node := c.firstFit(preferences.Favoured, &s.favoured, request); node >= 0 {
		return node
	}
	if i := c.best(&c.root, s.open, request); i >= 0 {
		rack := &c.racks[i]
		return c.nodeAt[rack.firstPosition+c.best(rack, s.open, request)]
	}
	return c.firstFit(preferences.Unfavoured, &s.unfavoured, request)
}

// firstFit moves next along a list of nodes to one that fits, and returns that
// node or -1.
func (c *Cluster) firstFit(nodes []int, next *int, request []float64) int {
	for ; *next < len(nodes); *next++ {
		if at := c.sites[nodes[*next]]; c.racks[at.rack].fits(at.member, request) {
			return nodes[*next]
		}
	}
	return -1
}

// best returns the first member in a tier's ranking that has room, or -1.
func (c *Cluster) best(t *tier, open bitset, request []float64) int {
	const occupied, vacant = 0, ^uint64(0)
	leaders := c.findLeaders(t, open, request, occupied)
	if len(leaders) == 0 {
		leaders = c.findLeaders(t, open, request, vacant)
	}
	switch len(leaders) {
	case 0:
		return -1
	case 1:
		return leaders[0]
	}
	c.scale.set(t.total, request, c.resources.basic)
	best, highest := -1, -101.0 // below any score
	for _, member := range leaders {
		if score := c.scale.score(t.free.row(member)); score > highest {
			best, highest = member, score
		}
	}
	return best
}

// findLeaders lists the members that have room and, of those, the most
// executors. It looks at the occupied ones, or with all bits of flip set, at
// the vacant ones.
func (c *Cluster) findLeaders(t *tier, open bitset, request []float64, flip uint64) []int {
	leaders, most := c.leaders, int64(0)
	candidates := t.part(open)
	for w, word := range candidates {
		for word &= t.occupied[w] ^ flip; word != 0; word &= word - 1 {
			member := w*64 + bits.TrailingZeros64(word)
			switch count := t.count[member]; {
			case count < most:
			case t == &c.root && !c.racks[member].anyFits(open, request), t != &c.root && !t.fits(member, request):
				candidates.remove(member)
			case count > most:
				leaders, most = append(leaders[:0], member), count
			default:
				leaders = append(leaders, member)
			}
		}
	}
	return leaders
}

// anyFits reports whether a rack has an open node that fits, and strikes off
// those before it.
func (t *tier) anyFits(open bitset, request []float64) bool {
	candidates := t.part(open)
	for w := range candidates {
		for ; candidates[w] != 0; candidates[w] &= candidates[w] - 1 {
			if t.fits(w*64+bits.TrailingZeros64(candidates[w]), request) {
				return true
			}
		}
	}
	return false
}
