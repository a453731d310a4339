package draw

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// List draws from lo to hi items, calling item with each position in turn. Most
// lists are short, so a generous hi costs little.
//
// A list shrinks by losing any of its items. Prefer it to drawing a count and
// looping, which can only shrink from the end.
func List[T any](s *Source, lo, hi int, item func(i int) T) []T {
	if lo < 0 || lo > hi {
		panic(fmt.Sprintf("draw: bad list length %d to %d", lo, hi))
	}
	length := 0
	if s.bias() != nil {
		var leave func()
		length, leave = s.bias().Nest(lo, hi, len(s.stream().Choices()))
		defer leave()
	}
	items := make([]T, 0, length)
	s.eachItem(lo, hi, length, func(i int) { items = append(items, item(i)) })
	return items
}

// eachItem reads a list of lo to hi items. A random source proposes length of them.
func (s *Source) eachItem(lo, hi, length int, item func(i int)) {
	defer s.bias().Leave(s.bias().Enter())
	list := s.stream().OpenList()
	var spans []stream.Item
	for i := 0; ; i++ {
		// Even a forced item has a choice before it, so that all items have
		// one layout and the shrinker can delete any of them.
		start := len(s.stream().Choices())
		more := s.decide(1, bit(i < length)) == 1
		if i >= hi || (i >= lo && !more) {
			return
		}
		if bias := s.bias(); bias == nil {
			item(i)
		} else {
			stop, outer := bias.Imitate(s.stream().Choices(), spans), bias.Enter()
			item(i)
			bias.Leave(outer)
			stop()
			spans = append(spans, stream.Item{Start: start + 1, End: len(s.stream().Choices())})
		}
		s.stream().CloseItem(list, start)
	}
}

// optional reads a part that may be absent. It is laid out as a list of at most
// one item, so that the shrinker can delete it.
func (s *Source) optional(proposed bool, part func()) {
	defer s.bias().Leave(s.bias().Enter())
	list, start := s.stream().OpenList(), len(s.stream().Choices())
	if s.decide(1, bit(proposed)) == 1 {
		part()
		s.stream().CloseItem(list, start)
		s.decide(0, 0)
	}
}

// Map draws a value for all, some or none of the keys: a resource vector, say,
// in which an absent entry and a zero are both likely.
func Map[K comparable, V any](s *Source, keys []K, value func(key K) V) map[K]V {
	var planned []int
	if s.bias() != nil {
		presence := [...]float64{1, 1, 1, 0.8, 0.8, 0.5, 0.2}[s.bias().IntN(7)]
		for i := range keys {
			if s.bias().Chance(presence) || s.bias().Typical() {
				planned = append(planned, i)
			}
		}
	}
	defer s.bias().Leave(s.bias().Enter())
	// Entries name their keys, so they keep their layout when keys shrinks.
	list := s.stream().OpenList()
	entries := make(map[K]V, len(planned))
	for i := 0; ; i++ {
		start, next := len(s.stream().Choices()), 0
		if i < len(planned) {
			next = planned[i]
		}
		if s.decide(1, bit(i < len(planned))) == 0 || i == len(keys) {
			return entries
		}
		key := keys[s.decide(uint64(len(keys)-1), uint64(next))]
		entries[key] = value(key)
		s.stream().CloseItem(list, start)
	}
}

// Shuffled returns a copy of items in a drawn order. It shrinks toward the
// order given.
func Shuffled[S ~[]T, T any](s *Source, items S) S {
	items = slices.Clone(items)
	for i := range len(items) - 1 {
		j := i + s.Index(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items
}

// names begins plainly and goes on to those that sort or match unlike they
// look. Two are in one order as UTF-8 and in the other as UTF-16.
var names = append([]string{
	"a", "b", "c", "d", "", "A", "ab", "a-1", "a b", " a", "a/b", "a.b", "é", "\uff5e", "\U0001f600",
}, numerals...)

// numerals come in threes, which form a cycle if numbers compare as numbers and
// all else as text.
var numerals = []string{"9", "10", "1a", "a-2", "a-10", "a-1a"}

// Name draws a short name from a small stock, so that names often repeat. The
// stock has the empty name, prefixes, both cases, numerals and non-ASCII text.
func (s *Source) Name() string {
	if s.bias().Typical() {
		return s.typicalName()
	}
	s.bias().Drawing(stream.Name)
	defer s.bias().Drawing(stream.Other)
	return names[s.choose(uint64(len(names)-1), func(b *stream.Bias) uint64 {
		if b.CrowdedNames() {
			return uint64(len(names) - 1 - b.IntN(len(numerals)))
		}
		return b.Uint64N([...]uint64{4, uint64(len(names))}[b.IntN(2)])
	})]
}

// UniqueName draws a name that is not in taken, and adds it to taken.
func (s *Source) UniqueName(taken map[string]bool) string { return claim(taken, s.Name()) }

func claim(taken map[string]bool, stem string) string {
	name := stem
	for n := len(taken); taken[name]; n++ {
		name = stem + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// Names draws from lo to hi distinct names, most of them from usual if any are given.
func (s *Source) Names(lo, hi int, usual ...string) []string {
	taken := make(map[string]bool)
	unused := slices.Clone(usual)
	return List(s, lo, hi, func(int) string {
		unusual := s.Chance(0.2)
		if unusual || len(unused) == 0 {
			return s.UniqueName(taken)
		}
		i := s.Index(len(unused))
		name := unused[i]
		unused = slices.Delete(unused, i, i+1)
		return claim(taken, name)
	})
}
