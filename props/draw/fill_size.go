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
	// resourceWeight favours the fields that a scheduler is most likely to read.
	resourceWeight = 4
)

// A size estimates how many choices the values of a type take.
type size struct {
	least     float64 // with every list empty and every pointer nil
	full      float64 // with two items in every list, and no pointer nil
	resources bool    // whether it holds amounts of resources
	endless   bool    // whether it holds a type that contains itself
}

var unknownSize = size{least: 1, full: usefulRoom, endless: true}

func (s size) plus(t size) size {
	return size{s.least + t.least, s.full + t.full, s.resources || t.resources, s.endless || t.endless}
}

func (s size) times(n int) size {
	return size{s.least * float64(n), s.full * float64(n), s.resources, s.endless}
}

// optional is the size of a part that is either of size s or absent.
func (s size) optional() size { return size{1, 1 + s.full, s.resources, s.endless} }

// weight is a field's claim to its struct's spare room. It grows more slowly than
// the field does, so that a large field does not crowd out the small ones.
func (s size) weight() float64 {
	if s.resources {
		return resourceWeight * math.Sqrt(s.full-s.least)
	}
	return math.Sqrt(s.full - s.least)
}

// needs is the least room in which a value is worth filling.
func (s size) needs() float64 { return min(s.full, max(usefulRoom, 2*s.least)) }

// halve takes away half of the spare room.
func (s size) halve(room float64) float64 { return (s.least + room) / 2 }

func (f *filler) rootRoom() float64 {
	if f.bias() == nil || f.stream().V1() {
		return 0
	}
	return 2*f.root.least + [...]float64{50, 100, 200, 200, 400, 400, 800, 1600}[f.bias().IntN(8)]
}

// afford proposes whether to fill an optional part. One that is seldom filled gets
// all that it needs when it is, which on average is the room that it was given.
func (f *filler) afford(needs, room float64) (granted float64, ok bool) {
	room-- // for the choice of whether it is there
	ok = f.bias() != nil && len(f.stream().Choices())-f.start < maxFillChoices && f.bias().Chance(room/needs)
	return max(room, needs), ok
}

// maybe calls fill, which fills a part of the given size, or leaves the part out.
func (f *filler) maybe(part size, room float64, fill func(room float64)) {
	if part.endless && f.nesting >= maxNesting {
		return
	}
	room, ok := f.afford(part.needs(), room)
	f.optional(ok && f.bias().Chance(0.8), func() { fill(room) })
}

// several calls fill for each item of a list whose items have the given size.
func (f *filler) several(item size, room float64, fill func(i int, room float64)) {
	if item.endless && f.nesting >= maxNesting {
		return
	}
	room, ok := f.afford(max(item.needs(), min(2*item.full, usefulRoom)), room)
	length := 0
	if ok {
		var leave func()
		length, leave = f.bias().Nest(0, maxFillLength, len(f.stream().Choices()))
		defer leave()
		each := max(1, min(item.full, 2*item.least))
		length = min(length, int(room/each+f.bias().Float64()))
	}
	f.eachItem(0, maxFillLength, length, func(i int) { fill(i, room/float64(max(length, 1))) })
}
