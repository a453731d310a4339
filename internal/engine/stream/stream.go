// Package stream records and replays the choices behind a generated value.
//
// A generator is a function of a list of unsigned integers. A random stream
// invents the list and records it; a replayed one reads a given list, and zeros
// after its end. Every list thus gives a valid value, and a shorter or smaller
// list gives a simpler one, which is all that a shrinker or a native fuzzer
// needs. The bias toward edges lies in what a random stream proposes, not in
// how choices are read, so a recorded choice is close to the value itself.
//
// The idea is from MacIver and Donaldson, "Test-Case Reduction via Test-Case
// Generation", ECOOP 2020.
package stream

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
)

// maxExtraChoices ends a generator that draws until it likes what it gets,
// which on the zeros after a replayed list may be never.
const maxExtraChoices = 1 << 20

// Multiplying by goldenRatio spreads a small number over all bits.
const goldenRatio = 0x9e3779b97f4a7c15

// usualChoices spares most streams the cost of growing.
const usualChoices = 64

// A Stream hands out choices and records them. It exports no field, since a
// draw.Source is a Stream and would export it too.
type Stream struct {
	bias  *Bias // nil when replaying
	given []uint64
	v1    bool
	most  int // choices that it hands out before it panics

	choices []uint64
	limits  []uint64
	items   []Item
	overran bool
	lists   int // lists opened so far
}

// An Item is the run of choices that made one element of a list.
type Item struct {
	List       int
	Start, End int
}

// Random returns stream number index of the sequence that seed and name pick.
// Each stream stands alone, so cases can be skipped, sharded and replayed.
func Random(seed uint64, name string, index int) *Stream {
	hash := fnv.New64a()
	hash.Write(binary.LittleEndian.AppendUint64([]byte(name), seed))
	// Neighbouring PCG states start alike, so spread the index over all bits.
	s := withRoom(usualChoices)
	s.most = maxExtraChoices
	s.bias = newBias(rand.New(rand.NewPCG(hash.Sum64(), uint64(index+1)*goldenRatio)))
	return s
}

// Replay returns a stream that gives the choices, and zeros after them.
func Replay(choices []uint64) *Stream {
	s := withRoom(len(choices))
	s.given, s.most = choices, len(choices)+maxExtraChoices
	return s
}

func withRoom(n int) *Stream {
	both := make([]uint64, 2*n)
	return &Stream{choices: both[:0:n], limits: both[n:n]}
}

// StopAfter makes the stream panic when it is asked for more than n choices.
func (s *Stream) StopAfter(n int) { s.most = n }

// Overran reports whether the stream has panicked for lack of choices.
func (s *Stream) Overran() bool { return s.overran }

// Bias returns what proposes the choices, or nil if they are replayed.
func (s *Stream) Bias() *Bias { return s.bias }

// Choices returns the choices made so far.
func (s *Stream) Choices() []uint64 { return s.choices }

// Limits returns the largest value that each choice could have had.
func (s *Stream) Limits() []uint64 { return s.limits }

// Items returns the items of all lists, in the order in which they ended.
func (s *Stream) Items() []Item { return s.items }

// Choose returns and records the next choice, from 0 to limit. Only a random
// stream calls propose.
func (s *Stream) Choose(limit uint64, propose func(*Bias) uint64) uint64 {
	var choice uint64
	switch n := len(s.choices); {
	case n >= s.most:
		s.overran = true
		panic("the generator does not stop drawing; it must end when every choice is 0")
	case s.bias != nil:
		choice = s.bias.next(limit, propose)
	case n < len(s.given):
		choice = s.given[n]
	}
	if limit < math.MaxUint64 {
		choice %= limit + 1
	}
	s.choices = append(s.choices, choice)
	s.limits = append(s.limits, limit)
	return choice
}

// OpenList returns the number that the items of a new list are recorded under.
func (s *Stream) OpenList() int {
	s.lists++
	return s.lists
}

// CloseItem records the choices from start on as one item of a list.
func (s *Stream) CloseItem(list, start int) {
	s.items = append(s.items, Item{List: list, Start: start, End: len(s.choices)})
}

// Lists returns the recorded items, by the number of their list.
func (s *Stream) Lists() [][]Item {
	lists := make([][]Item, s.lists+1)
	for _, item := range s.items {
		lists[item.List] = append(lists[item.List], item)
	}
	return lists
}

// Encode writes choices as varints: the form in which a native fuzzer mutates them.
func Encode(choices []uint64) []byte {
	data := make([]byte, 0, len(choices))
	for _, choice := range choices {
		data = binary.AppendUvarint(data, choice)
	}
	return data
}

// Decode reverses [Encode]. It accepts any bytes.
func Decode(data []byte) []uint64 {
	choices := make([]uint64, 0, len(data))
	for len(data) > 0 {
		choice, n := binary.Uvarint(data)
		if n <= 0 {
			choice, n = uint64(data[0]), 1
		}
		choices, data = append(choices, choice), data[n:]
	}
	return choices
}
