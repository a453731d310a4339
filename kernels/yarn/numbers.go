package yarn

import (
	"hash/maphash"
	"math/bits"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A number is an application's submission number.
type number struct{ cluster, seq int64 }

func (a number) before(b number) bool {
	return a.cluster < b.cluster || a.cluster == b.cluster && a.seq < b.seq
}

// A numberSet holds the submission numbers of some applications, in a hash table
// with chaining. Unlike a map's, its memory depends on its size alone, so that
// filling it again never allocates. A link is an index plus 1, or 0 for none.
type numberSet struct {
	heads []uint32 // by hash; empty until it is built
	next  []uint32 // by application
}

var numberSeed = maphash.MakeSeed()

// reserve discards the set, and makes room for one of n applications.
func (s *numberSet) reserve(n int) {
	s.next = scratch.Resized(s.next, n)
	s.heads = scratch.Resized(s.heads, s.chains())[:0]
}

func (s *numberSet) chains() int { return 1 << bits.Len(uint(len(s.next))) }
func (s *numberSet) build()      { s.heads = scratch.Zeroed(s.heads, s.chains()) }
func (s *numberSet) built() bool { return len(s.heads) > 0 }

// linkTo returns the link to the application that has a number, or else the end of its chain.
func (s *numberSet) linkTo(numbers []number, n number) *uint32 {
	link := &s.heads[maphash.Comparable(numberSeed, n)&uint64(len(s.heads)-1)]
	for *link != 0 && numbers[*link-1] != n {
		link = &s.next[*link-1]
	}
	return link
}

// add gives a number to application i, unless another has it.
func (s *numberSet) add(numbers []number, n number, i int) bool {
	link := s.linkTo(numbers, n)
	if *link != 0 {
		return false
	}
	*link, s.next[i] = uint32(i+1), 0
	return true
}

func (s *numberSet) remove(numbers []number, i int) { *s.linkTo(numbers, numbers[i]) = s.next[i] }
