package yarn

import (
	"math"

	"github.com/schedkern/schedkern/kernels/order"
)

// lanes is the number of applications in a heat. Wider heats let more changes
// end at the first comparison, but make the others dearer.
const lanes = 16

// A heat is a run of consecutive indices. Only its leader, the member that comes
// first, plays in the queue's tournament.
//
// Most members are far behind their leader, and a floor under the share is
// enough to show it. So a snapshot starts as only that floor. The rest is taken
// from the live values when the member comes close to leading, or just before
// those values change.
type heat struct {
	standings
	apps [lanes]liveApp
}

type liveApp struct {
	memory
	markedIn uint64 // the Queue.period of its last mark
}

// The standings are the part of a heat that depends on who is a member.
type standings struct {
	shares [lanes]uint64 // the bits of a share, or of a floor under it; or else absent or vacant
	bar    uint64        // a share below it calls for an election; 0 if one is due already
	leader uint8         // the lane that won the last one
	states [lanes]state
}

// What stands in for the share in a lane without a member. Both are benched.
const (
	absent = math.MaxUint64 - iota // the application is not in the queue
	vacant                         // there is no application
)

// A state is a set of facts about one lane.
type state uint8

const (
	exact state = 1 << iota // the member's snapshot is complete
	idle                    // its snapshot has no demand
)

// noMembers are the standings of an empty heat.
var noMembers = func() standings {
	s := standings{bar: benched}
	for lane := range s.shares {
		s.shares[lane] = absent
	}
	return s
}()

func (h *heat) isMember(lane uint) bool { return h.shares[lane%lanes] < benched }

// complete finishes the snapshot of a member.
func (h *heat) complete(p Policy, lane uint) {
	lane %= lanes
	if h.states[lane]&exact != 0 {
		return
	}
	live := h.apps[lane].memory
	h.shares[lane] = math.Float64bits(p.share(live))
	h.states[lane] |= exact
	if live.demand() == 0 {
		h.states[lane] |= idle
	}
}

// key returns the key of member i, given its exact share.
func (q *Queue) key(i uint, share uint64) key {
	return key{high: share, low: order.IntKey(q.starts[i])}
}

// frontRunners returns the lane with about the least share or floor, and a floor
// under all the others. Each lane's number rides in the low bits of its share,
// so that the search is all minima and no branches. It is kept out of line since
// the compiler uses no conditional move for a value that goes on to index memory.
//
//go:noinline
func (h *heat) frontRunners() (lane uint, others uint64) {
	best := h.pair(0).merge(h.pair(2)).merge(h.pair(4)).merge(h.pair(6)).
		merge(h.pair(8)).merge(h.pair(10)).merge(h.pair(12)).merge(h.pair(14))
	return uint(best.first % lanes), best.second &^ (lanes - 1)
}

// A podium is the least two of some tagged shares.
type podium struct{ first, second uint64 }

func podiumOf(a, b uint64) podium { return podium{min(a, b), max(a, b)} }

func (p podium) merge(q podium) podium {
	return podium{min(p.first, q.first), min(max(p.first, q.first), p.second, q.second)}
}

// pair tags the shares of a lane and the next.
func (h *heat) pair(lane uint64) podium {
	return podiumOf(h.shares[lane]&^(lanes-1)|lane, h.shares[lane+1]&^(lanes-1)|(lane+1))
}

// elect finds the leader of heat n, and gives the tournament its key.
func (q *Queue) elect(n uint) {
	h := &q.heats[n]
	leader, others := h.frontRunners()
	if !h.isMember(leader) {
		h.bar = benched
		q.tree.bench(n)
		return
	}
	h.complete(q.policy, leader)
	if others <= h.shares[leader%lanes] {
		leader = q.runOff(n, leader)
	}
	share := h.shares[leader%lanes]
	h.bar, h.leader = share+1, uint8(leader)
	q.tree.keys[n] = q.key(n*lanes+leader, share)
}

// runOff returns the leader of heat n when the front-runner has close rivals.
func (q *Queue) runOff(n, leader uint) uint {
	h := &q.heats[n]
	for lane := range uint(lanes) {
		if h.shares[lane] > h.shares[leader%lanes] || lane == leader {
			continue
		}
		h.complete(q.policy, lane)
		rival, best := q.key(n*lanes+lane, h.shares[lane]), q.key(n*lanes+leader, h.shares[leader%lanes])
		if lessMask(rival, best) != 0 || rival == best && q.tieBreak(n*lanes+lane, n*lanes+leader) < 0 {
			leader = lane
		}
	}
	return leader
}

// leaderOf returns the index of the leader of heat n.
func (q *Queue) leaderOf(n uint32) uint { return uint(n)*lanes + uint(q.heats[n].leader) }

// compareTied orders two members whose snapshots have equal share and start.
func (q *Queue) compareTied(i, j uint) int {
	isIdle := func(i uint) bool { return q.heats[i/lanes].states[i%lanes]&idle != 0 }
	return compareLastKeys(q.numbers[i], q.numbers[j], isIdle(i), isIdle(j))
}
