package apex

import "math/bits"

// A ladder sorts hosts roughly by how much of one resource they have free. A
// host is on the rung of that amount and on every rung below, so the rung of a
// need holds all hosts that have enough. It also holds those that fall short by
// less than a fifth, which an exact test then turns away.
type ladder []rung

// A rung is a set of hosts.
type rung struct {
	words   []uint64 // a bit for each host
	summary []uint64 // a bit for each word that is not 0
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

func newLadder(hosts int) ladder {
	words := (hosts + 63) / 64
	l := make(ladder, rungOf(beyondAnyHost)+1)
	for i := range l {
		both := make([]uint64, words+(words+63)/64)
		l[i] = rung{both[:words], both[words:]}
	}
	return l
}

// move changes the highest rung that a host is on; -1 is below the ladder.
func (l ladder) move(host, from, to int) {
	w := host / 64
	for _, r := range l[min(from, to)+1 : max(from, to)+1] {
		r.words[w] ^= 1 << (host % 64)
		r.summary[w/64] &^= 1 << (w % 64)
		r.summary[w/64] |= min(r.words[w], 1) << (w % 64)
	}
}
