// Package shrink makes a failing case simpler by editing the stream of choices
// that it was generated from.
package shrink

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// Shrinking stops at either budget. They count work and not time, so that a
// seed always shrinks to the same value.
const (
	maxCandidates = 30_000
	// The choices, summed over the candidates, may be a multiple of the first
	// stream's, within bounds. A million take about half a second in a Pod.
	choicesPerChoice       = 1000
	minChoices, maxChoices = 4_000_000, 20_000_000
)

// Simpler orders streams: shorter first, then smaller from the left.
func Simpler(a, b []uint64) bool {
	if len(a) != len(b) {
		return len(a) < len(b)
	}
	return slices.Compare(a, b) < 0
}

// A shrinker edits the best stream until no edit helps.
type shrinker struct {
	ctx   context.Context
	fails func(*stream.Stream) (keep func())
	best  *stream.Stream // the simplest failure so far
	seed  maphash.Seed
	seen  map[uint64]bool
	left  int // choices
	done  bool

	indexed *stream.Stream // whose items index holds
	index   [][]stream.Item
}

// Stream returns the simplest stream that it finds on which a case fails, as it
// did on start. It stops early when ctx ends.
//
// fails runs the case, and returns nil if it passed. Otherwise it returns a
// function, which is called if that stream is the simplest so far. If it recovers
// panics, it must overlook that of a stream that [stream.Stream.Overran].
func Stream(ctx context.Context, start *stream.Stream, fails func(*stream.Stream) (keep func())) *stream.Stream {
	sh := &shrinker{ctx: ctx, fails: fails, best: start, seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
	sh.left = min(max(choicesPerChoice*len(start.Choices()), minChoices), maxChoices)
	cheap := []func(){sh.deleteItems, sh.zeroItems, sh.lowerNearChoices, sh.lowerEqualChoices, sh.lowerChoices}
	costly := []func(){sh.deleteItemPairs, sh.deleteChoices, sh.scaleDown, sh.lowerPairs, sh.sortItems}
	for sh.improves(cheap) || sh.improves(costly) { //nolint:revive // the passes are the work
	}
	return sh.best
}

func (sh *shrinker) improves(passes []func()) bool {
	before := sh.best
	for _, pass := range passes {
		pass()
	}
	return sh.best != before && !sh.done
}

func (sh *shrinker) choices() []uint64 { return sh.best.Choices() }

// try reports whether the choices fail more simply than the best so far.
func (sh *shrinker) try(choices []uint64) bool {
	if sh.done = sh.done || sh.ctx.Err() != nil; sh.done {
		return false
	}
	key := maphash.Bytes(sh.seed, stream.Encode(choices))
	if sh.seen[key] || slices.Equal(choices, sh.choices()) {
		return false
	}
	sh.seen[key] = true
	sh.left -= len(choices)
	sh.done = len(sh.seen) >= maxCandidates || sh.left <= 0
	candidate := sh.best.Replay(choices)
	keep := sh.run(candidate)
	if keep == nil || !Simpler(candidate.Choices(), sh.choices()) {
		return false
	}
	keep()
	sh.best = candidate
	return true
}

// run stops a candidate that grows longer than the best, and so is no simpler. A
// generator that redraws until it is content may never be content with zeros.
func (sh *shrinker) run(candidate *stream.Stream) (keep func()) {
	candidate.StopAfter(len(sh.choices()))
	defer func() {
		if candidate.Overran() {
			_, keep = recover(), nil
		}
	}()
	return sh.fails(candidate)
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
