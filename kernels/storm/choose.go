package storm

import "math/bits"

// Storm ranks every rack and node for each executor, yet only the first node
// that fits matters. Three facts find that node without a ranking:
//
//   - Free vectors only shrink during a schedule. A node that a request does
//     not fit is struck off that request's shortlist for good, and so is a
//     rack that has no node left on it.
//   - Counts outrank scores. Members that hold no executor are looked at only if
//     no other fits, and only those that share the highest count are
//     estimated, and scored if that leaves a doubt.
//   - During a streak of executors that go to one node, only that node and its
//     rack gain in count. A request that chose the node earlier in the streak
//     therefore chooses it again for as long as it fits. The same goes for a
//     streak of executors that go to one rack.

// A cursor is the node that executors last went to.
type cursor struct {
	node int // -1 if there is none
	site
	free    []float64
	streaks streaks
}

// streaks numbers the current streak on a node, and that on a rack, from 1.
type streaks struct{ node, rack int }

func (c *Cluster) moveTo(node int) {
	at, cur := c.sites[node], &c.cursor
	if node != cur.node {
		cur.streaks.node++
	}
	if at.rack != cur.rack {
		cur.streaks.rack++
	}
	cur.node, cur.site, cur.free = node, at, c.freeOn(at)
}

func (c *Cluster) freeOn(at site) []float64 { return c.racks[at.rack].free.row(at.member) }

// choose moves the cursor to the node that an executor goes to. It reports false
// if the executor fits none.
func (c *Cluster) choose(s *shortlist, request []float64, preferences *Situation) bool {
	found := c.chooseListed(preferences.Favoured, &s.favoured, request) ||
		c.chooseRanked(s, request) ||
		c.chooseListed(preferences.Unfavoured, &s.unfavoured, request)
	s.chosen.node = c.cursor.streaks.node
	return found
}

func (c *Cluster) chooseRanked(s *shortlist, request []float64) bool {
	rack, member := c.cursor.rack, -1
	if s.chosen.rack == c.cursor.streaks.rack {
		member = c.best(&c.racks[rack], s.open, request)
	}
	if member < 0 {
		if rack = c.best(&c.root, s.open, request); rack < 0 {
			return false
		}
		member = c.best(&c.racks[rack], s.open, request)
	}
	c.moveTo(c.nodeAt[c.racks[rack].firstPosition+member])
	s.chosen.rack = c.cursor.streaks.rack
	return true
}

// chooseListed moves next along a list of nodes to one that fits.
func (c *Cluster) chooseListed(nodes []int, next *int, request []float64) bool {
	for ; *next < len(nodes); *next++ {
		if c.look(1); fits(request, c.freeOn(c.sites[nodes[*next]])) {
			c.moveTo(nodes[*next])
			return true
		}
	}
	return false
}

// best returns the first member in a tier's ranking that has room, or -1.
func (c *Cluster) best(t *tier, open bitset, request []float64) int {
	best, most := -1, int64(0)
	candidates := t.part(open)
	c.steps += int64(len(candidates))
	for w, occupied := range t.occupied {
		for word := occupied & candidates[w]; word != 0; word &= word - 1 {
			member := w*64 + bits.TrailingZeros64(word)
			c.look(1)
			switch count := t.count[member]; {
			case count < most:
			case !c.hasRoom(t, member, open, request):
				candidates.remove(member)
			case count > most:
				best, most = member, count
			default:
				best = -1
			}
		}
	}
	if best >= 0 {
		return best
	}
	c.scale.set(t.total, request)
	if most == 0 && t.worthGrouping() {
		return c.bestOfIdentical(t, open, request)
	}
	return c.bestByScore(t, most, open, request)
}

// bestByScore is best among the members that hold a given count.
func (c *Cluster) bestByScore(t *tier, count int64, open bitset, request []float64) int {
	estimates, r := c.estimate(&t.free, len(t.count)), newArgmax()
	candidates := t.part(open)
	for w, word := range candidates {
		near := estimates[w*64:]
		for word = r.skipWorse(word, near); word != 0; word = r.skipWorse(word&(word-1), near) {
			member := w*64 + bits.TrailingZeros64(word)
			if t.count[member] != count {
				continue
			}
			if c.hasRoom(t, member, open, request) {
				c.consider(&r, t, member, estimates[member])
			} else {
				candidates.remove(member)
			}
		}
	}
	return r.best
}

func (c *Cluster) hasRoom(t *tier, member int, open bitset, request []float64) bool {
	return fits(request, t.free.row(member)) && (t != &c.root || c.anyFits(&c.racks[member], open, request))
}

// anyFits reports whether a rack has an open node that fits, and strikes off
// those before it.
func (c *Cluster) anyFits(rack *tier, open bitset, request []float64) bool {
	candidates := rack.part(open)
	c.steps += int64(len(candidates))
	for w := range candidates {
		for ; candidates[w] != 0; candidates[w] &= candidates[w] - 1 {
			if c.look(1); fits(request, rack.free.row(w*64+bits.TrailingZeros64(candidates[w]))) {
				return true
			}
		}
	}
	return false
}

// look counts the steps of looking at some racks or nodes.
func (c *Cluster) look(members int) { c.steps += int64(members) * int64(c.free.width+stepsPerLook) }
