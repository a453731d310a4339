package storm

import (
	"math"
	"math/bits"
)

// Storm ranks every rack and node for each executor, yet only the first node
// that fits matters. Three facts find that node without a ranking:
//
//   - Free vectors only shrink during a schedule. A node that a component does
//     not fit is struck off that component's shortlist for good, and so is a
//     rack that has no node left on it.
//   - Counts outrank scores. Members that hold no executor are looked at only if
//     no other fits, and only those that share the highest count are
//     estimated, and scored if that leaves a doubt.
//   - During a streak of executors that go to one node, only that node and its
//     rack gain in count. A component that chose the node earlier in the streak
//     therefore chooses it again for as long as it fits.

// A shortlist holds the places that one component may still fit.
type shortlist struct {
	component            int // -1 if none is using it
	open                 bitset
	favoured, unfavoured int // how many of each list it is known not to fit
	streak               int // the one in which it last chose a node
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

// A streak is a run of executors that go to one node. Streaks count from 1.
type streak struct{ number, node int }

// choose returns the node that an executor goes to, or -1 if it fits none.
func (c *Cluster) choose(s *shortlist, request []float64, preferences *Situation) int {
	if s.streak == c.streak.number && c.fits(c.streak.node, request) {
		return c.streak.node
	}
	if node := c.search(s, request, preferences); node != c.streak.node {
		c.streak = streak{c.streak.number + 1, node}
	}
	s.streak = c.streak.number
	return c.streak.node
}

func (c *Cluster) fits(node int, request []float64) bool {
	at := c.sites[node]
	return c.racks[at.rack].fits(at.member, request)
}

func (c *Cluster) search(s *shortlist, request []float64, preferences *Situation) int {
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
		if c.fits(nodes[*next], request) {
			return nodes[*next]
		}
	}
	return -1
}

// best returns the first member in a tier's ranking that has room, or -1.
func (c *Cluster) best(t *tier, open bitset, request []float64) int {
	leader, most := -1, int64(0)
	candidates := t.part(open)
	for w, word := range candidates {
		for word &= t.occupied[w]; word != 0; word &= word - 1 {
			member := w*64 + bits.TrailingZeros64(word)
			switch count := t.count[member]; {
			case count < most:
			case !c.hasRoom(t, member, open, request):
				candidates.remove(member)
			case count > most:
				leader, most = member, count
			default:
				leader = -1
			}
		}
	}
	if leader >= 0 {
		return leader
	}
	return c.bestByScore(t, most, open, request)
}

// bestByScore is best among the members that hold a given count.
func (c *Cluster) bestByScore(t *tier, count int64, open bitset, request []float64) int {
	c.scale.set(t.total, request, c.columns.basic)
	estimates := c.estimates[:len(t.count)]
	t.free.weighInto(estimates, c.scale.weights)
	best, highest, beaten := -1, math.Inf(-1), math.Inf(-1)
	candidates := t.part(open)
	for w, word := range candidates {
		for ; word != 0; word &= word - 1 {
			member := w*64 + bits.TrailingZeros64(word)
			e := estimates[member]
			if e < beaten || t.count[member] != count {
				continue
			}
			if !c.hasRoom(t, member, open, request) {
				candidates.remove(member)
			} else if score := c.scale.score(t.free.row(member)); score > highest {
				best, highest, beaten = member, score, e-closeCall
			}
		}
	}
	return best
}

func (c *Cluster) hasRoom(t *tier, member int, open bitset, request []float64) bool {
	if t == &c.root {
		return c.racks[member].anyFits(open, request)
	}
	return t.fits(member, request)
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
