package shrink

import (
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// This file holds the edits that know where the items of lists lie.

// lists returns the items of the best stream, by the number of their list.
func (sh *shrinker) lists() [][]stream.Item {
	if sh.indexed != sh.best {
		sh.indexed, sh.index = sh.best, sh.best.Lists()
	}
	return sh.index
}

func (sh *shrinker) items(list int) []stream.Item {
	if lists := sh.lists(); list < len(lists) {
		return lists[list]
	}
	return nil
}

// eachList visits the lists, outer ones first, while visit changes them.
func (sh *shrinker) eachList(visit func(list int)) {
	for list := 0; list < len(sh.lists()) && !sh.done; list++ {
		visit(list)
	}
}

// deleteItems drops runs of items, the heaviest runs of all lists first. A try
// costs as much as the stream is long, so finishing one list before the next
// would spend the budget on crumbs while the stream is still large.
func (sh *shrinker) deleteItems() {
	for weight := 1 << bits.Len(uint(len(sh.choices()))); weight > 0; weight /= 2 {
		sh.eachList(func(list int) { sh.deleteRunsOf(list, weight) })
	}
}

// deleteRunsOf cuts a list, from its end, into runs of fewer than twice weight
// choices, and tries without each. A list lighter than weight waits its turn.
func (sh *shrinker) deleteRunsOf(list, weight int) {
	for end := len(sh.items(list)); end > 0 && !sh.done; {
		items := sh.items(list)
		if end = min(end, len(items)); end == 0 {
			return
		}
		heft := func(first int) int { return items[end-1].End - items[first].Start }
		first := end - 1
		for first > 0 && heft(first-1) < 2*weight {
			first--
		}
		if heft(first) < 2*weight && items[len(items)-1].End-items[0].Start >= weight {
			sh.deleteRun(items, first, end-first)
		}
		end = first
	}
}

// deleteRun drops items[first:first+run]. If that fails, it tries again with
// every choice that looks like an index into the list renumbered.
func (sh *shrinker) deleteRun(items []stream.Item, first, run int) bool {
	start, end := items[first].Start, items[first+run-1].End
	if sh.try(without(sh.choices(), start, end)) {
		return true
	}
	choices, limits := slices.Clone(sh.choices()), sh.best.Limits()
	position := first + run // of the item that holds choice i, or the list's length after it
	for i := end; i < len(choices); i++ {
		if position < len(items) && i >= items[position].End {
			position++
		}
		// An index runs over the items before it, and may have one more value for "none".
		isIndex := limits[i] > 1 && (limits[i] == uint64(position-1) || limits[i] == uint64(position))
		if isIndex && choices[i] >= uint64(first+run) {
			choices[i] -= uint64(run)
		}
	}
	return sh.try(without(choices, start, end))
}

// deleteItemPairs drops two items at once, for faults that need two lists, or
// two sums, to stay level.
func (sh *shrinker) deleteItemPairs() {
	const mostItems = 40
	for i := 0; i < len(sh.best.Items()) && len(sh.best.Items()) <= mostItems; i++ {
		items := sh.best.Items()
		for _, b := range items[i+1:] {
			if a := items[i]; a.End <= b.Start && sh.try(without(without(sh.choices(), b.Start, b.End), a.Start, a.End)) {
				break
			}
		}
	}
}

// zeroItems makes runs of items as simple as they can be, keeping their number.
func (sh *shrinker) zeroItems() {
	sh.eachList(func(list int) {
		items := sh.items(list)
		for run := len(items); run > 0; run /= 4 {
			for first := 0; first+run <= len(items) && !sh.done; first += run {
				if sh.edit(func(choices []uint64) { sh.zeroNumbers(choices, items[first:first+run]) }) {
					items = sh.items(list)
				}
			}
		}
	})
}

// zeroNumbers spares choices between two values, which often decide the layout.
func (sh *shrinker) zeroNumbers(choices []uint64, items []stream.Item) {
	for i := items[0].Start; i < items[len(items)-1].End; i++ {
		if sh.best.Limits()[i] > 1 {
			choices[i] = 0
		}
	}
}

// sortItems moves simpler items to the front, where other edits can use them.
func (sh *shrinker) sortItems() {
	sh.eachList(func(list int) {
		items := sh.items(list)
		for i := 1; i < len(items) && !sh.done; i++ {
			c, a, b := sh.choices(), items[i-1], items[i]
			swapped := slices.Concat(c[:a.Start], c[b.Start:b.End], c[a.Start:a.End], c[b.End:])
			// The choice before an item stays in place: that of a forced item may be 0.
			swapped[a.Start], swapped[a.Start+b.End-b.Start] = c[a.Start], c[b.Start]
			if Simpler(swapped, c) && sh.try(swapped) {
				items = sh.items(list)
			}
		}
	})
}
