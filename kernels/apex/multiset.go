package apex

import "slices"

// A multiset holds hosts, each given as a mask of one. Its size depends on its list
// of peers, and not on the cluster.
type multiset struct {
	peers  int // in the list, repeats included
	size   int
	dense  dense // has no memory unless the list is long
	sparse sparse
}

// A list is long if it has more than denseRatio peers, and the cluster has at most
// that many hosts for each of them.
const denseRatio = 16

func isLong(peers, hosts int) bool { return peers > denseRatio && peers*denseRatio >= hosts }

// in returns the hosts of one word.
func (m *multiset) in(w int) uint64 {
	switch {
	case w < len(m.dense.words):
		return m.dense.words[w]
	case len(m.sparse) == 0:
		return 0
	}
	return m.sparse.in(w)
}

func (m *multiset) add(one mask) {
	if m.size++; one.word < len(m.dense.words) {
		m.dense.add(one)
	} else {
		m.sparse.add(one)
	}
}

// remove reports false if the host is not there.
func (m *multiset) remove(one mask) bool {
	if m.size == 0 || m.in(one.word)&one.hosts == 0 {
		return false
	}
	if m.size--; one.word < len(m.dense.words) {
		m.dense.remove(one)
	} else {
		m.sparse.remove(one)
	}
	return true
}

func (m *multiset) clear() {
	if m.size > 0 {
		m.dense.clear()
		m.size, m.sparse = 0, m.sparse[:0]
	}
}

// A sparse multiset is a list of masks that are sorted by word and never
// empty. A host that is in it n times is in the first n masks of its word,
// which makes the first mask the whole set.
type sparse []mask

// search returns the index of the first mask that is of a later word than m, or
// of the same word and without any of its hosts.
func (s *sparse) search(m mask) int {
	low, high := 0, len(*s)
	for low < high {
		if middle := (low + high) >> 1; (*s)[middle].word < m.word || (*s)[middle].meets(m) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (s *sparse) in(w int) uint64 {
	masks := *s
	for len(masks) > 1 {
		if half := len(masks) / 2; masks[half-1].word < w {
			masks = masks[half:]
		} else {
			masks = masks[:half]
		}
	}
	return masks[0].in(w)
}

func (s *sparse) add(one mask) {
	if i := s.search(one); i < len(*s) && (*s)[i].word == one.word {
		(*s)[i].hosts |= one.hosts
	} else {
		*s = slices.Insert(*s, i, one)
	}
}

func (s *sparse) remove(one mask) {
	i := s.search(one) - 1
	if (*s)[i].hosts &^= one.hosts; (*s)[i].hosts == 0 {
		*s = slices.Delete(*s, i, i+1)
	}
}

// A dense multiset counts each host. It answers in constant time where a sparse
// one would have to search and shift its many masks.
type dense struct {
	words  []uint64 // a bit for each host whose count is not 0
	counts []int32
}

func (d *dense) clear() {
	clear(d.words)
	clear(d.counts)
}

func (d *dense) add(one mask) {
	d.counts[one.first()]++
	d.words[one.word] |= one.hosts
}

func (d *dense) remove(one mask) {
	if d.counts[one.first()]--; d.counts[one.first()] == 0 {
		d.words[one.word] &^= one.hosts
	}
}
