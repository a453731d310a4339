package yarn

import (
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A Queue keeps applications in the order of [Policy.Compare], re-ordering them
// only when it is read.
//
// It knows each application by an index, and holds its live values whether or
// not it is a member. A member's position comes from a snapshot of those values,
// taken when it joins and again at the first read after it is marked stale. The
// reads are [Queue.Head] and the Append methods.
//
// A method that is given an index of no application refuses it with
// [ErrUnknownApp]. The zero Queue is not usable: call [NewQueue].
type Queue struct {
	policy   Policy
	members  int
	heats    []heat              // application i is in lane i%lanes of heat i/lanes
	tree     tournament          // between the heats' leaders
	tieBreak func(i, j uint) int // compareTied, unless a test is counting comparisons
	due      worklist            // heats whose leader may have changed, each once
	head     int                 // at the last read

	// period counts the reads, from 1. A member is stale if it was marked in this
	// period. Its snapshot then follows its live values, which comes to the same
	// as taking one at the next read, and leaves that read no marks to clear.
	period uint64

	// What never changes and only ties need is kept apart, so the heats stay in cache.
	starts  []int64
	numbers []number

	taken     map[number]struct{} // the numbers of the known applications
	vacancies worklist            // indices without an application, the next to use last
	issued    int                 // the indices below it have had an application
}

// A worklist always has room. Its push, unlike append, calls nothing, which
// spares the methods that use it a stack frame.
type worklist []uint32

func (w *worklist) push(x uint32) {
	n := len(*w)
	*w = (*w)[:n+1]
	(*w)[n] = x
}

// Len returns the number of members.
func (q *Queue) Len() int { return q.members }

// Contains reports whether application i is a member.
func (q *Queue) Contains(i int) bool {
	h, lane := q.find(i)
	return h != nil && h.isMember(lane)
}

// Memory returns the live values of application i.
func (q *Queue) Memory(i int) (used, pending int64, err error) {
	h, lane := q.find(i)
	if h == nil {
		return 0, 0, ErrUnknownApp
	}
	return h.apps[lane].used, h.apps[lane].pending, nil
}

// Reset removes every member. The applications stay known, with their live values.
func (q *Queue) Reset() {
	q.members, q.due, q.head = 0, q.due[:0], -1
	q.period++
	for n := range q.heats {
		q.heats[n].standings = noMembers
		q.tree.bench(uint(n)) // no replay: it does not matter who wins among the benched
	}
	for _, i := range q.vacancies {
		q.heats[i/lanes].shares[i%lanes] = vacant
	}
}

// Add makes applications members, placed by their live values, and passes over
// those that already are. If it refuses an index, it adds none.
func (q *Queue) Add(indices ...int) error {
	if !q.knowsAll(indices) {
		return ErrUnknownApp
	}
	heats, policy := q.heats, q.policy
	for _, i := range indices {
		n, lane := uint(i)/lanes, uint(i)%lanes
		if h := &heats[n]; h.shares[lane] == absent {
			share := policy.floor(h.apps[lane].memory)
			h.shares[lane] = share
			q.members++
			q.challenge(h, n, share)
		}
	}
	return nil
}

// Remove takes application i out of the queue. On a non-member it does nothing.
func (q *Queue) Remove(i int) error {
	h, lane := q.find(i)
	if h == nil {
		return ErrUnknownApp
	}
	if h.isMember(lane) {
		q.members--
		h.states[lane], h.apps[lane].markedIn = 0, 0
		q.move(h, uint(i), absent)
	}
	return nil
}

// Update replaces the live values of application i and, if it is a member, marks
// it stale: the next read places it by the live values of that moment. Call it
// when a container is allocated or released, or when demand changes.
// Values that fail [App.Check] are refused with [kernels.ErrOutOfRange].
func (q *Queue) Update(i int, used, pending int64) error {
	h, lane := q.find(i)
	if h == nil {
		return ErrUnknownApp
	}
	if !validMemory(used, pending) {
		return kernels.ErrOutOfRange
	}
	live := memory{used, pending}
	h.apps[lane].memory = live
	if h.isMember(lane) {
		h.states[lane], h.apps[lane].markedIn = 0, q.period
		q.move(h, uint(i), q.policy.floor(live))
	}
	return nil
}

// Set is [Queue.Update] without the mark: a member that is not already stale
// keeps its position. It refuses the same values.
func (q *Queue) Set(i int, used, pending int64) error {
	h, lane := q.find(i)
	if h == nil {
		return ErrUnknownApp
	}
	if !validMemory(used, pending) {
		return kernels.ErrOutOfRange
	}
	if h.apps[lane].markedIn == q.period {
		return q.Update(i, used, pending)
	}
	if h.isMember(lane) {
		h.complete(q.policy, lane)
	}
	h.apps[lane].memory = memory{used, pending}
	return nil
}

// Mark is [Queue.Update] with the live values as they are.
func (q *Queue) Mark(i int) error {
	used, pending, err := q.Memory(i)
	if err != nil {
		return err
	}
	return q.Update(i, used, pending)
}

// Head returns the member to serve first, or -1 if there is none. It costs
// O(log n) comparisons for each application that changed since the last read,
// and never more than O(n).
func (q *Queue) Head() int {
	q.period++
	if len(q.due) > 0 {
		q.holdElections()
	}
	return q.head
}

// AppendFirst appends the first k members, or all if there are fewer, in the
// order in which to serve them. It adds O(k log n) to the cost of [Queue.Head].
func (q *Queue) AppendFirst(dst []int, k int) []int {
	start := len(dst)
	for i := q.Head(); len(dst)-start < min(k, q.members); i = q.Head() {
		dst = append(dst, i)
		q.toggleBench(uint(i))
	}
	for _, i := range dst[start:] {
		q.toggleBench(uint(i))
	}
	q.holdElections() // or the next Head would pay for this call
	return dst
}

// AppendOrder appends all members in the order in which to serve them.
func (q *Queue) AppendOrder(dst []int) []int { return q.AppendFirst(dst, q.members) }

// AppendPreemptionOrder appends all members in the order in which to take from them,
// which is the reverse of [Queue.AppendOrder].
func (q *Queue) AppendPreemptionOrder(dst []int) []int {
	start := len(dst)
	dst = q.AppendOrder(dst)
	slices.Reverse(dst[start:])
	return dst
}

// toggleBench hides member i from the elections, or brings it back.
func (q *Queue) toggleBench(i uint) {
	h := &q.heats[i/lanes]
	q.move(h, i, h.shares[i%lanes]^benched)
}

// move gives application i, which is in h, a new share or floor. Unless it was
// level with the leader or may be so now, nothing else need change.
func (q *Queue) move(h *heat, i uint, share uint64) {
	old := h.shares[i%lanes]
	h.shares[i%lanes] = share
	q.challenge(h, i/lanes, min(old, share))
}

// challenge calls for an election in h, which is heat n, if a share is not above
// its leader's.
func (q *Queue) challenge(h *heat, n uint, share uint64) {
	if share < h.bar {
		h.bar = 0
		q.due.push(uint32(n))
	}
}

// holdElections brings the leaders and the tournament up to date. When so many
// are due that their paths would cover the tree, one pass over it is cheaper.
func (q *Queue) holdElections() {
	due := q.due
	q.due = due[:0]
	// An application that was just served is seldom far behind, and a floor would
	// draw it into run-offs.
	if h, lane := q.find(q.head); q.policy.SizeBasedWeight && h != nil && h.isMember(lane) {
		h.complete(q.policy, lane)
	}
	for _, n := range due {
		q.elect(uint(n))
	}
	if len(due)*q.tree.depth() > len(q.heats) {
		q.tree.rebuild()
	} else {
		for _, n := range due {
			q.tree.replay(n)
		}
	}
	q.head = -1
	if q.members > 0 {
		q.head = int(q.leaderOf(q.tree.champion()))
	}
}
