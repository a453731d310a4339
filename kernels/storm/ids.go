package storm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/order"
)

// CompareIDs returns -1 if a is served first, 1 if b is, 0 on a tie. It orders
// ids as Java orders strings: by UTF-16 code unit, a prefix first. That differs
// from Go's order in that characters above U+FFFF come before U+E000 to U+FFFF.
func CompareIDs(a, b string) int {
	if i := commonPrefix(a, b); i < len(a) && i < len(b) {
		return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
	}
	return cmp.Compare(len(a), len(b))
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// utf16Rank moves the two bytes that begin U+E000 to U+FFFF above all others.
func utf16Rank(b byte) byte {
	switch {
	case b < 0xEE:
		return b
	case b < 0xF0:
		return b + 0x10
	}
	return b - 2
}

// An idList puts the ids of a list in order, in reused memory.
type idList struct {
	ids    []string // by index; the caller fills it
	byID   []int    // the indices, in id order
	keys   []uint64 // by index
	sorter order.Sorter
}

// resize makes room to sort n ids.
func (l *idList) resize(n int) {
	grows := n > cap(l.ids)
	l.ids, l.byID, l.keys = scratch.Resized(l.ids, n), scratch.Resized(l.byID, n), scratch.Resized(l.keys, n)
	if grows {
		l.sorter.AppendSorted(nil, make([]uint64, cap(l.ids))) // so that the sorter grows now too
	}
}

// sort fills byID. It refuses a repeated id.
func (l *idList) sort(kind string) error {
	ascending := true
	for i, id := range l.ids {
		l.byID[i] = i
		ascending = ascending && (i == 0 || CompareIDs(l.ids[i-1], id) < 0)
	}
	if ascending {
		return nil
	}
	l.setKeys()
	l.sorter.Sort(l.byID, l.keys)
	for rest := l.byID; len(rest) > 0; {
		n := 1
		for n < len(rest) && l.keys[rest[n]] == l.keys[rest[0]] {
			n++
		}
		if n > 1 {
			slices.SortFunc(rest[:n], func(i, j int) int { return CompareIDs(l.ids[i], l.ids[j]) })
		}
		for i := 1; i < n; i++ {
			if id := l.ids[rest[i]]; id == l.ids[rest[i-1]] {
				return fmt.Errorf("%w: %s %q is listed twice", kernels.ErrOutOfRange, kind, id)
			}
		}
		rest = rest[n:]
	}
	return nil
}

// setKeys makes a key of the eight bytes that follow the prefix of all ids.
func (l *idList) setKeys() {
	prefix := l.ids[0]
	for _, id := range l.ids {
		prefix = prefix[:commonPrefix(prefix, id)]
	}
	for i, id := range l.ids {
		var key uint64
		rest := id[len(prefix):]
		for at := range min(len(rest), 8) {
			key |= uint64(utf16Rank(rest[at])) << (56 - 8*at)
		}
		l.keys[i] = key
	}
}
