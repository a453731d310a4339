package drf

import "math/bits"

// A snapshot is a copy of a table of holdings without its zeros. With many kinds
// of resource, most jobs hold only a few.
type snapshot struct {
	held    []uint64 // by account: a bit for each column whose amount is not 0
	first   []uint32 // by account: where those amounts begin
	amounts []float64
}

func snapshotOf(table []float64, stride int) snapshot {
	accounts := len(table) / stride
	s := snapshot{held: make([]uint64, accounts), first: make([]uint32, accounts)}
	for account := range accounts {
		s.first[account] = uint32(len(s.amounts))
		for r, amount := range table[account*stride:][:stride] {
			if amount != 0 {
				s.held[account] |= 1 << r
				s.amounts = append(s.amounts, amount)
			}
		}
	}
	return s
}

// restore sets row to what an account held.
func (s *snapshot) restore(row []float64, account int32) {
	clear(row)
	amounts := s.amounts[s.first[account]:]
	for held := s.held[account]; held != 0; held &= held - 1 {
		row[bits.TrailingZeros64(held)], amounts = amounts[0], amounts[1:]
	}
}
