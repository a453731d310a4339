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
// [ErrUnknownApp]. The zero Queue knows no application, and has the zero [Policy].
type Queue struct {
	policy    Policy
	members   int
	blocks    []block    // application i is in slot i%blockSize of block i/blockSize
	minSlots  []uint8    // by block: where the last scan found its minimum
	tree      tournament // over the blocks' minima
	dirty     worklist   // blocks whose minimum may have changed, each once
	head      int        // at the last read, if there were members
	tieBreaks int        // by which tests count comparisons

	// period counts the reads, from 1. A member is stale if it was marked in this
	// period. Its snapshot then follows its live values, which comes to the same
	// as taking one at the next read, and leaves that read no marks to clear.
	period uint64

	numbers   []number  // only full ties need them: kept apart, so that the blocks stay in cache
	taken     numberSet // of the known applications
	issued    int       // the indices below it have had an application
	vacancies worklist  // those of them that are free again, the next to use last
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
	b, slot := q.find(i)
	return b != nil && b.isMember(slot)
}

// Memory returns the live values of application i.
func (q *Queue) Memory(i int) (used, pending int64, err error) {
	b, slot := q.find(i)
	if b == nil {
		return 0, 0, ErrUnknownApp
	}
	return b.apps[slot].used, b.apps[slot].pending, nil
}

// Reset removes every member. The applications stay known, with their live values.
func (q *Queue) Reset() {
	q.members, q.dirty = 0, q.dirty[:0]
	q.period++
	for n := range q.blocks {
		q.blocks[n].membership = noMembers
		q.tree.exclude(uint(n)) // no replay: it does not matter who wins among the excluded
	}
	for _, i := range q.vacancies {
		q.blocks[i/blockSize].shares[i%blockSize] = vacant
	}
}

// Add makes applications members, placed by their live values, and passes over
// those that already are. If it refuses an index, it adds none.
func (q *Queue) Add(indices ...int) error {
	if !q.knowsAll(indices) {
		return ErrUnknownApp
	}
	blocks, policy := q.blocks, q.policy
	for _, i := range indices {
		n, slot := uint(i)/blockSize, uint(i)%blockSize
		if b := &blocks[n]; b.shares[slot] == absent {
			share := policy.lowerBound(b.apps[slot].memory)
			b.shares[slot] = share
			q.members++
			q.invalidate(b, n, share)
		}
	}
	return nil
}

// Remove takes application i out of the queue. On a non-member it does nothing.
func (q *Queue) Remove(i int) error {
	b, slot := q.find(i)
	if b == nil {
		return ErrUnknownApp
	}
	if b.isMember(slot) {
		q.members--
		b.states[slot], b.apps[slot].markedIn = 0, 0
		q.move(b, uint(i), absent)
	}
	return nil
}

// Update replaces the live values of application i and, if it is a member, marks
// it stale: the next read places it by the live values of that moment. Call it
// when a container is allocated or released, or when demand changes.
// Values that fail [App.Check] are refused with [kernels.ErrOutOfRange].
func (q *Queue) Update(i int, used, pending int64) error {
	b, slot := q.find(i)
	if b == nil {
		return ErrUnknownApp
	}
	if !validMemory(used, pending) {
		return kernels.ErrOutOfRange
	}
	live := memory{used, pending}
	b.apps[slot].memory = live
	if b.isMember(slot) {
		b.states[slot], b.apps[slot].markedIn = 0, q.period
		q.move(b, uint(i), q.policy.lowerBound(live))
	}
	return nil
}

// Set is [Queue.Update] without the mark: a member that is not already stale
// keeps its position. It refuses the same values.
func (q *Queue) Set(i int, used, pending int64) error {
	b, slot := q.find(i)
	if b == nil {
		return ErrUnknownApp
	}
	if !validMemory(used, pending) {
		return kernels.ErrOutOfRange
	}
	if b.apps[slot].markedIn == q.period {
		return q.Update(i, used, pending)
	}
	if b.isMember(slot) {
		b.complete(q.policy, slot)
	}
	b.apps[slot].memory = memory{used, pending}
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
	if len(q.dirty) > 0 {
		q.refresh()
	}
	if q.members == 0 {
		return -1
	}
	return q.head
}

// AppendFirst appends the first k members, or all if there are fewer, in the
// order in which to serve them. It adds O(k log n) to the cost of [Queue.Head].
func (q *Queue) AppendFirst(dst []int, k int) []int {
	start := len(dst)
	for i := q.Head(); len(dst)-start < min(k, q.members); i = q.Head() {
		dst = append(dst, i)
		q.toggleExcluded(uint(i))
	}
	for _, i := range dst[start:] {
		q.toggleExcluded(uint(i))
	}
	q.refresh() // or the next Head would pay for this call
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

// toggleExcluded hides member i from the search for the minimum, or brings it back.
func (q *Queue) toggleExcluded(i uint) {
	b := &q.blocks[i/blockSize]
	q.move(b, i, b.shares[i%blockSize]^excluded)
}

// move gives application i, which is in b, a new share or lower bound. Unless the
// old or the new one is at most the minimum's share, nothing else need change.
func (q *Queue) move(b *block, i uint, share uint64) {
	old := b.shares[i%blockSize]
	b.shares[i%blockSize] = share
	q.invalidate(b, i/blockSize, min(old, share))
}

// invalidate marks b, which is block n, dirty if a share is not above that of
// its minimum.
func (q *Queue) invalidate(b *block, n uint, share uint64) {
	if share < b.threshold {
		b.threshold = 0
		q.dirty.push(uint32(n))
	}
}

// refresh brings the minima and the tournament tree up to date. When so many
// blocks are dirty that their paths would cover the tree, one pass over it is cheaper.
func (q *Queue) refresh() {
	dirty := q.dirty
	q.dirty = dirty[:0]
	// An application that was just served is seldom far above the new minimum, so a
	// mere lower bound on its share would often force an exactMin.
	if q.policy.SizeBasedWeight && q.Contains(q.head) {
		q.blocks[uint(q.head)/blockSize].complete(q.policy, uint(q.head))
	}
	for _, n := range dirty {
		q.updateMin(uint(n))
	}
	if len(dirty)*q.tree.depth() > len(q.blocks) {
		q.tree.rebuild(q.compareMinima)
	} else {
		for _, n := range dirty {
			q.tree.replay(n, q.compareMinima)
		}
	}
	if q.members > 0 {
		q.head = int(q.minOf(q.tree.winner()))
	}
}
