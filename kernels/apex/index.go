package apex

import "math/bits"

// A bitmapIndex is a binned, range-encoded bitmap index of the hosts by how much
// of one resource they have free. A host is in the bin of that amount and in every
// bin below, so the bin of a need holds all hosts that have enough. It also holds
// those that fall short by less than a fifth, which an exact test then rules out.
type bitmapIndex []bin

// A bin is a bit set of hosts.
type bin struct {
	words []uint64 // a bit for each host
	first int      // the index of the first word that is not 0, or len(words)
}

// beyondAnyHost is the least amount that no report can make free.
const beyondAnyHost = 1 << 31

// binOf rounds an amount down to its three leading bits, and numbers the
// results in order: one bin for each amount below 8, then four to a doubling.
func binOf(amount int64) int {
	amount = min(amount, beyondAnyHost)
	dropped := max(bits.Len64(uint64(amount))-3, 0)
	return 4*dropped + int(amount>>dropped)
}

// startsBin reports whether an amount is the least of its bin, as round ones are.
func startsBin(amount int64) bool { return amount == 0 || binOf(amount-1) < binOf(amount) }

func newBitmapIndex(hosts int) bitmapIndex {
	words := wordsFor(hosts)
	x := make(bitmapIndex, binOf(beyondAnyHost)+1)
	for i := range x {
		x[i] = bin{make([]uint64, words), words}
	}
	return x
}

// move changes the highest bin that a host is in; -1 is none.
func (x bitmapIndex) move(host, from, to int) {
	one, floor := maskOf(host), 0
	for i := min(from, to) + 1; i <= max(from, to); i++ {
		b := &x[i]
		b.words[one.word] ^= one.hosts
		// A bin is part of the one below, so it cannot start earlier. That
		// keeps all the searches together to one pass over the words.
		b.first = max(min(b.first, one.word), floor)
		for b.first < len(b.words) && b.words[b.first] == 0 {
			b.first++
		}
		floor = b.first
	}
}
