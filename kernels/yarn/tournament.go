package yarn

import (
	"math/bits"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A key holds an application's share and start as one unsigned 128-bit number,
// so that a match is a subtraction and needs no branch.
type key struct{ high, low uint64 }

// excluded is the sign bit of the share, which is otherwise never set. A key with
// it loses to every key without.
const excluded = 1 << 63

// A tournament is a winner tree (Knuth, TAOCP 5.2.3): it finds the player with
// the least key. Each player has a leaf, and every inner node names the winner of
// the match between its two children. Unlike a heap's, its paths are fixed, so
// the loads along one do not wait for the comparisons.
type tournament struct {
	keys    []key
	winners []uint32 // the root is 1, v has children 2v and 2v+1, and the leaves come last
}

// A tieBreak orders two players whose keys are equal.
type tieBreak func(a, b uint32) int

// grow makes room for n players, of whom the new ones are excluded.
func (t *tournament) grow(n int, tie tieBreak) {
	for player := len(t.keys); player < n; player++ {
		t.keys = append(t.keys, key{})
		t.exclude(uint(player))
	}
	t.winners = scratch.Resized(t.winners, 2*n)
	for player := range n {
		t.winners[n+player] = uint32(player)
	}
	t.rebuild(tie)
}

// exclude makes a player lose to all who are not excluded. Excluded keys differ, so
// that they never call for the tie-break.
func (t *tournament) exclude(player uint) { t.keys[player] = key{high: excluded, low: uint64(player)} }

// winner returns the player with the least key.
func (t *tournament) winner() uint32 { return t.winners[1] }

// depth bounds the number of matches in a replay.
func (t *tournament) depth() int { return bits.Len(uint(len(t.keys))) }

// rebuild plays every match.
func (t *tournament) rebuild(tie tieBreak) {
	keys, winners := t.keys, t.winners
	for v := len(keys) - 1; v > 0; v-- {
		a, b := winners[2*v], winners[2*v+1]
		if keys[a] == keys[b] {
			winners[v] = tie.winner(a, b)
		} else {
			winners[v] = a ^ (a^b)&uint32(lessMask(keys[b], keys[a]))
		}
	}
}

// replay plays again the matches above a player whose key changed. It stops at
// the first that some other player won before and wins still, which for most
// players is within two levels. Several keys may change before their replays.
func (t *tournament) replay(player uint32, tie tieBreak) {
	keys, winners := t.keys, t.winners
	best, bestKey := player, keys[player]
	for v := uint(len(keys)) + uint(player); v > 1; v /= 2 {
		other := winners[v^1]
		otherKey := keys[other]
		if (otherKey.high^bestKey.high)|(otherKey.low^bestKey.low) == 0 {
			best = tie.winner(best, other)
		} else if lessMask(otherKey, bestKey) != 0 {
			best, bestKey = other, otherKey // by conditional moves
		}
		// In this order, the path of the overall winner has no branch that waits for a match.
		if before := winners[v/2]; before != player && before == best {
			return
		}
		winners[v/2] = best
	}
}

func (tie tieBreak) winner(a, b uint32) uint32 {
	if tie(a, b) < 0 {
		return a
	}
	return b
}

// lessMask returns all ones if a < b, and otherwise 0.
func lessMask(a, b key) uint64 {
	_, borrow := bits.Sub64(a.low, b.low, 0)
	_, borrow = bits.Sub64(a.high, b.high, borrow)
	return -borrow
}
