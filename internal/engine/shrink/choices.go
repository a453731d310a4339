package shrink

import (
	"math/bits"
	"slices"
)

// This file holds the edits that see the stream as plain numbers.

// minimize looks for the least value below from that accept takes. Faults are
// seldom monotone, so it tries round values before it bisects.
func minimize(from uint64, accept func(uint64) bool) {
	for v := range min(from, 4) {
		if accept(v) {
			return
		}
	}
	for shift := 32; shift > 0; shift /= 2 {
		if v := from >> shift; v > 3 && accept(v) {
			from = v
		}
	}
	if from <= 4 {
		return
	}
	power := uint64(1) << (bits.Len64(from) - 1)
	for _, v := range []uint64{power, power + 1} {
		if v < from && accept(v) {
			from = v
		}
	}
	// Bisecting costs a try for each bit, so first see that there is room at all.
	if !accept(from-1) && !accept(from-2) && !accept(from-from/8) {
		return
	}
	for lo := uint64(3); lo+1 < from; {
		if mid := lo + (from-lo)/2; accept(mid) {
			from = mid
		} else {
			lo = mid
		}
	}
}

// set tries the best stream with v at each of the positions.
func (sh *shrinker) set(v uint64, positions ...int) bool {
	return positions[len(positions)-1] < len(sh.choices()) && sh.edit(func(choices []uint64) {
		for _, i := range positions {
			choices[i] = v
		}
	})
}

func (sh *shrinker) lowerChoices() {
	for i := 0; i < len(sh.choices()) && !sh.done; i++ {
		minimize(sh.choices()[i], func(v uint64) bool { return sh.set(v, i) })
	}
}

// lowerNearChoices lowers numbers that lie close together by one amount. Three that
// must stay within an epsilon would otherwise creep down by that much a round.
func (sh *shrinker) lowerNearChoices() {
	values := slices.Compact(slices.Sorted(slices.Values(sh.choices())))
	for last := len(values) - 1; last > 0 && !sh.done; last-- {
		top := values[last]
		for last > 0 && values[last]-values[last-1] <= values[last-1]/16 {
			last--
		}
		if bottom, before := values[last], sh.choices(); bottom < top {
			minimize(bottom, func(v uint64) bool {
				choices := slices.Clone(before)
				for i, choice := range choices {
					if bottom <= choice && choice <= top {
						choices[i] -= bottom - v
					}
				}
				return sh.try(choices)
			})
		}
	}
}

// lowerEqualChoices lowers equal numbers together, which keeps a tie a tie.
func (sh *shrinker) lowerEqualChoices() {
	for _, value := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(sh.choices())))) {
		if value < 2 || sh.done {
			return
		}
		var positions []int
		for i, choice := range sh.choices() {
			if choice == value {
				positions = append(positions, i)
			}
		}
		if len(positions) > 1 {
			minimize(value, func(v uint64) bool { return sh.set(v, positions...) })
		}
	}
}

// deleteChoices drops short runs anywhere. It also lowers the choice before the
// run, which shrinks a count followed by that many values, or an optional part.
func (sh *shrinker) deleteChoices() {
	for _, run := range []int{1, 2, 3, 4, 6, 8} {
		for start := len(sh.choices()) - run; start >= 0 && !sh.done; start-- {
			if start+run > len(sh.choices()) || sh.try(without(sh.choices(), start, start+run)) {
				continue
			}
			if start > 0 && sh.choices()[start-1] > 0 {
				choices := without(sh.choices(), start, start+run)
				choices[start-1]--
				sh.try(choices)
			}
		}
	}
}

// scaleDown divides all large numbers at once, which keeps their ratios.
func (sh *shrinker) scaleDown() {
	for _, divisor := range []uint64{1 << 20, 1000, 10, 3, 2} {
		for divided := true; divided; {
			divided = sh.edit(func(choices []uint64) {
				for i, choice := range choices {
					if choice >= max(divisor, 4) {
						choices[i] /= divisor
					}
				}
			})
		}
	}
}

// lowerPairs lowers a number while a later one keeps their difference or their
// sum. Without it, two numbers that must stay close would shrink by one a round.
func (sh *shrinker) lowerPairs() {
	const reach = 12 // how many later numbers each is paired with
	for i := 0; i < len(sh.choices()) && !sh.done; i++ {
		for j, paired := i+1, 0; j < len(sh.choices()) && paired < reach; j++ {
			if sh.best.Limits()[i] > 1 && sh.best.Limits()[j] > 1 && sh.choices()[j] > 0 {
				paired++
				sh.lowerPair(i, j, func(b, drop uint64) uint64 { return b - min(b, drop) })
				sh.lowerPair(i, j, func(b, drop uint64) uint64 { return b + drop })
			}
		}
	}
}

func (sh *shrinker) lowerPair(i, j int, follow func(b, drop uint64) uint64) {
	if j >= len(sh.choices()) {
		return
	}
	a, b := sh.choices()[i], sh.choices()[j]
	minimize(a, func(v uint64) bool {
		return j < len(sh.choices()) && sh.edit(func(choices []uint64) { choices[i], choices[j] = v, follow(b, a-v) })
	})
}
