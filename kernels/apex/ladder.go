package apex

import "math/bits"

// A ladder sorts hosts roughly by how much of one resource they have free. A
// host is on the rung of that amount and on every rung below, so the rung of a
// need holds all hosts that have enough. It also holds those that fall short by
// less than a fifth, which an exact test then turns away.
type ladder []rung

// A rung is a set of hosts.
type rung struct {
	words []uint64 // a bit for each host
	first int      // the index of the first word that is not 0, or len(words)
}

// beyondAnyHost is the least amount that no report can make free.
const beyondAnyHost = 1 << 31

// rungOf rounds an amount down to its three leading bits, and numbers the
// results in order: one rung for each amount below 8, then four to a doubling.
func rungOf(amount int64) int {
	amount = min(amount, beyondAnyHost)
	dropped := max(bits.Len64(uint64(amount))-3, 0)
	return 4*dropped + int(amount>>dropped)
}

// startsRung reports whether an amount is the least of its rung, as round ones are.
func startsRung(amount int64) bool { return amount == 0 || rungOf(amount-1) < rungOf(amount) }

func newLadder(hosts int) ladder {
	words := wordsFor(hosts)
	l := make(ladder, rungOf(beyondAnyHost)+1)
	for i := range l {
		l[i] = rung{make([]uint64, words), words}
	}
	return l
}

// move changes the highest rung that a host is on; -1 is below the ladder.
func (l ladder) move(host, from, to int) {
	one, floor := layerOf(host), 0
	for i := min(from, to) + 1; i <= max(from, to); i++ {
		r := &l[i]
		r.words[one.word] ^= one.hosts
		// A rung is part of the one below, so it cannot start earlier. That
		// keeps all the searches together to one pass over the words.
		r.first = max(min(r.first, one.word), floor)
		for r.first < len(r.words) && r.words[r.first] == 0 {
			r.first++
		}
		floor = r.first
	}
}
