package draw

import "math"

// This file keeps a filled value small, whatever its type.
//
// A value is given room for some number of choices. A struct shares its room among
// all its fields before it fills any, so the last fares as well as the first. A list
// or pointer with less room than it needs is filled in that share of the values.
//
// Room only steers what a random source proposes. How choices are read does not
// depend on it, so the shrinker can delete one part without disturbing the others.

const (
	maxFillLength = 20
	// maxNesting bounds the depth of a type that contains itself. Up to
	// noNilNesting, [NoNil] holds even for the pointers by which it does.
	maxNesting   = 8
	noNilNesting = 2
	// maxFillChoices stops the rare value that far outgrows its room.
	maxFillChoices = 10_000
	// usefulRoom is what a large part needs to have some of its own parts filled.
	usefulRoom = 60
	// outermostRoom is the least that a part gets if no other optional part is around it.
	outermostRoom = 8
	// resourceWeight favours the fields that a scheduler is most likely to read.
	resourceWeight = 24
	// Parts larger than this have no greater claim to room.
	largest = 1600
)

// A size estimates how many choices the values of a type take.
type size struct {
	least     float64 // with every list empty and every pointer nil
	full      float64 // with two items in every list, and no pointer nil
	resources float64 // 1 if it holds amounts of resources, halved by each optional part around them
	endless   bool    // whether it holds a type that contains itself
}

var unknownSize = size{least: 1, full: usefulRoom, endless: true}

func (s size) plus(t size) size {
	return size{s.least + t.least, s.full + t.full, max(s.resources, t.resources), s.endless || t.endless}
}

func (s size) times(n int) size {
	return size{s.least * float64(n), s.full * float64(n), s.resources, s.endless}
}

// optional is the size of a part that is either of size s or absent.
func (s size) optional() size { return size{1, 1 + s.full, s.resources / 2, s.endless} }

// weight is a field's claim to its struct's spare room. It grows more slowly than
// the field does, so that a large field does not crowd out the small ones.
func (s size) weight() float64 {
	return math.Sqrt(min(s.full-s.least, largest)) * (1 + float64(resourceWeight*s.resources))
}

// needs is the least room in which a value is worth filling.
func (s size) needs() float64 { return min(s.full, max(usefulRoom, 2*s.least)) }

// halve takes away half of the spare room.
func (s size) halve(room float64) float64 { return (s.least + room) / 2 }

func (f *filler) rootRoom() float64 {
	if f.bias() == nil || f.stream().V1() {
		return 0
	}
	return 2*f.root.least + [...]float64{50, 100, 100, 200, 200, 400, 400, 1200}[f.bias().IntN(8)]
}

// afford proposes whether to fill an optional part, with a chance of at most often.
// A part that is seldom filled gets all that it needs when it is, which on average
// is the room that it was given.
func (f *filler) afford(needs, room, often float64) (granted float64, ok bool) {
	room-- // for the choice of whether it is there
	if f.depth == 0 {
		room = max(room, outermostRoom)
	}
	ok = f.bias() != nil && len(f.stream().Choices())-f.start < maxFillChoices && f.bias().Chance(min(room/needs, often))
	return max(room, needs), ok
}

// maybe calls fill, which fills a part of the given size, or leaves the part out.
func (f *filler) maybe(part size, room float64, fill func(room float64)) {
	if part.endless && f.nesting >= maxNesting {
		return
	}
	room, ok := f.afford(part.needs(), room, 0.8)
	f.depth++
	f.optional(ok, func() { fill(room) })
	f.depth--
}

// several calls fill for each item of a list whose items have the given size.
func (f *filler) several(item size, room float64, fill func(i int, room float64)) {
	if item.endless && f.nesting >= maxNesting {
		return
	}
	room, ok := f.afford(max(item.needs(), min(2*item.full, usefulRoom)), room, 1)
	length := 0
	if ok {
		var leave func()
		length, leave = f.bias().Nest(0, maxFillLength, len(f.stream().Choices()))
		defer leave()
		each := max(1, min(item.full, 2*item.least))
		length = min(length, int(room/each+f.bias().Float64()))
	}
	f.depth++
	f.eachItem(0, maxFillLength, length, func(i int) { fill(i, room/float64(max(length, 1))) })
	f.depth--
}
