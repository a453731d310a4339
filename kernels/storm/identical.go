package storm

import (
	"cmp"
	"slices"
)

// identicalGroups groups the vacant members of a tier by free vector. Those of
// a group, such as machines of one model, tie in every ranking, so one estimate
// serves them all. Without that, filling a tier takes quadratic time.
type identicalGroups struct {
	grouped bool    // in this schedule
	members []int   // the storage of groups
	groups  [][]int // each in id order, and not empty
	free    matrix  // by group
}

// Grouping costs about as much as estimating a tier this many times. So it waits
// until that many members have been taken, and needs more than that to be left.
const groupingCost = 24

func (t *tier) worthGrouping() bool {
	return t.identical.grouped || t.holders >= groupingCost && len(t.count)-t.holders >= groupingCost
}

// group sorts the vacant members into groups, but for those that only a list of
// preferences can reach.
func (t *tier) group(unlisted bitset) {
	g := &t.identical
	*g = identicalGroups{true, g.members[:0], g.groups[:0], matrix{g.free.cells[:0], t.free.width}}
	for member, count := range t.count {
		if count == 0 && unlisted.has(member) {
			g.members = append(g.members, member)
		}
	}
	compare := func(a, b int) int { return slices.Compare(t.free.row(a), t.free.row(b)) }
	slices.SortFunc(g.members, func(a, b int) int { return cmp.Or(compare(a, b), a-b) })
	first := 0
	for i, member := range g.members {
		if i+1 == len(g.members) || compare(member, g.members[i+1]) != 0 {
			g.groups, first = append(g.groups, g.members[first:i+1]), i+1
			g.free.cells = append(g.free.cells, t.free.row(member)...)
		}
	}
}

// bestOfIdentical is best among the vacant members.
func (c *Cluster) bestOfIdentical(t *tier, open bitset, request []float64) int {
	g := &t.identical
	if !g.grouped {
		t.group(t.part(c.unlisted))
	}
	r := newArgmax()
	for i, estimate := range slices.Backward(c.estimate(&g.free, len(g.groups))) {
		if estimate < r.worse || !fits(request, g.free.row(i)) {
			continue
		}
		// Racks that are alike in sum may differ in their nodes.
		for _, member := range g.trim(i, t.occupied) {
			if c.look(1); t.count[member] == 0 && c.hasRoom(t, member, open, request) {
				c.consider(&r, t, member, estimate)
				break
			}
		}
	}
	return r.best
}

// trim returns a group from its first member that is still vacant. If there is
// none, the last group takes its place.
func (g *identicalGroups) trim(i int, occupied bitset) []int {
	members := g.groups[i]
	for len(members) > 0 && occupied.has(members[0]) {
		members = members[1:]
	}
	if g.groups[i] = members; len(members) == 0 {
		last := len(g.groups) - 1
		copy(g.free.row(i), g.free.row(last))
		g.groups[i], g.groups = g.groups[last], g.groups[:last]
	}
	return members
}
