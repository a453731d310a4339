package search

import (
	"hash/maphash"
	"slices"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// Shrinking stops at either budget. They count work and not time, so that a
// seed always shrinks to the same value.
const (
	maxCandidates = 30_000
	maxChoices    = 20_000_000 // summed over the candidates
)

// simpler orders streams: shorter first, then smaller from the left.
func simpler(a, b []uint64) bool {
	if len(a) != len(b) {
		return len(a) < len(b)
	}
	return slices.Compare(a, b) < 0
}

// A shrinker edits the best stream until no edit helps.
type shrinker struct {
	*searcher
	yield func(*trial) bool
	seed  maphash.Seed
	seen  map[uint64]bool
	spent int
	done  bool

	indexed *trial // whose items index holds
	index   [][]stream.Item
}

// candidates yields edited streams. After each yield, s.best tells whether the
// edit was kept.
func (s *searcher) candidates(yield func(*trial) bool) {
	if s.best == nil {
		return
	}
	sh := &shrinker{searcher: s, yield: yield, seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
	cheap := []func(){sh.deleteItems, sh.zeroItems, sh.lowerEqualChoices, sh.lowerChoices}
	costly := []func(){sh.deleteItemPairs, sh.deleteChoices, sh.scaleDown, sh.lowerPairs, sh.sortItems}
	for sh.improves(cheap) || sh.improves(costly) { //nolint:revive // the passes are the work
	}
}

func (sh *shrinker) improves(passes []func()) bool {
	before := sh.best
	for _, pass := range passes {
		pass()
	}
	return sh.best != before && !sh.done
}

func (sh *shrinker) choices() []uint64 { return sh.best.stream.Choices() }

// try reports whether the choices fail more simply than the best so far.
func (sh *shrinker) try(choices []uint64) bool {
	if sh.done {
		return false
	}
	key := maphash.Bytes(sh.seed, stream.Encode(choices))
	if sh.seen[key] || slices.Equal(choices, sh.choices()) {
		return false
	}
	sh.seen[key] = true
	sh.spent += len(choices)
	t := &trial{stream: stream.Replay(choices)}
	sh.done = sh.result.Halted != nil || !sh.yield(t) || len(sh.seen) >= maxCandidates || sh.spent >= maxChoices
	return sh.best == t
}

// edit tries the best stream with a change applied to a copy of it.
func (sh *shrinker) edit(change func(choices []uint64)) bool {
	if sh.done {
		return false
	}
	choices := slices.Clone(sh.choices())
	change(choices)
	return sh.try(choices)
}

func without(choices []uint64, start, end int) []uint64 {
	return slices.Concat(choices[:start], choices[end:])
}
