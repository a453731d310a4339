package draw

import "reflect"

// pointerTo is the recipe of a pointer that is never nil.
func pointerTo(target *recipe) *recipe {
	return &recipe{size: target.size, fill: func(f *filler, v reflect.Value, room float64) {
		v.Set(reflect.New(v.Type().Elem()))
		f.follow(target, v.Elem(), room)
	}}
}

func (p *plan) pointerRecipe(t reflect.Type, path string) *recipe {
	target := p.recipeFor(t.Elem(), path)
	always := pointerTo(target)
	switch {
	case isLock(t.Elem()), p.noNil && !target.endless:
		return always
	case target.staysZero():
		return &recipe{}
	}
	estimate := target.optional()
	if p.noNil {
		estimate.least += target.least
	}
	return &recipe{size: estimate, fill: func(f *filler, v reflect.Value, room float64) {
		if f.noNil && f.nesting <= noNilNesting {
			always.fill(f, v, room)
			return
		}
		f.maybe(target.size, room, func(room float64) { always.fill(f, v, room) })
	}}
}

// holdsNothing reports whether a container of t had better stay empty.
func (p *plan) holdsNothing(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && p.types[t] == nil && !isLock(t.Elem()) {
		t = t.Elem()
	}
	return p.recipes[t].staysZero()
}

func (p *plan) arrayRecipe(t reflect.Type, path string) *recipe {
	const mostFilled = 1024 // choices; a larger array has only some of its items filled
	item := p.itemRecipe(t.Elem(), path)
	if item.endless {
		item = p.recipeFor(t.Elem(), path) // only a nil can end it
	}
	switch whole := item.times(t.Len()); {
	case p.holdsNothing(t.Elem()):
		return &recipe{}
	case whole.least <= mostFilled || (p.noNil && t.Elem().Kind() == reflect.Pointer):
		return &recipe{size: whole, fill: func(f *filler, v reflect.Value, room float64) {
			for i := range v.Len() {
				f.follow(item, v.Index(i), room/float64(v.Len()))
			}
		}}
	}
	return &recipe{size: item.times(2).optional(), fill: func(f *filler, v reflect.Value, room float64) {
		f.several(item.size, room, func(_ int, room float64) {
			v.Index(f.Int(0, v.Len()-1)).Set(f.make(item, t.Elem(), room))
		})
	}}
}

func (p *plan) sliceRecipe(t reflect.Type, path string) *recipe {
	item := p.itemRecipe(t.Elem(), path)
	if t.Elem().Kind() == reflect.Uint8 {
		if parsed := textRecipe(t); parsed != nil {
			return parsed
		}
	}
	if p.holdsNothing(t.Elem()) {
		return &recipe{}
	}
	return &recipe{size: item.times(2).optional(), fill: func(f *filler, v reflect.Value, room float64) {
		v.SetZero() // a Fuzz method may have filled it before
		f.several(item.size, room, func(i int, room float64) {
			v.Grow(1)
			v.SetLen(i + 1)
			f.follow(item, v.Index(i), room)
		})
	}}
}

func (p *plan) mapRecipe(t reflect.Type, path string) *recipe {
	entries := p.entriesRecipe(t, path, reflect.Value.SetMapIndex)
	return &recipe{size: entries.size, fill: func(f *filler, v reflect.Value, room float64) {
		v.Set(reflect.MakeMap(t))
		f.follow(entries, v, room)
	}}
}

// entriesRecipe draws the entries of a map of type t, and hands each to put.
func (p *plan) entriesRecipe(t reflect.Type, path string, put func(m, key, value reflect.Value)) *recipe {
	key, value := p.itemRecipe(t.Key(), path), p.itemRecipe(t.Elem(), path)
	if p.holdsNothing(t.Key()) || (p.holdsNothing(t.Elem()) && t.Elem().Size() > 0) {
		return &recipe{}
	}
	entry := key.plus(value.size)
	name := p.resourceKeys(t)
	if name != nil {
		entry.resources = 1
	}
	return &recipe{size: entry.times(2).optional(), fill: func(f *filler, v reflect.Value, room float64) {
		f.several(entry, room, func(i int, room float64) {
			k := reflect.New(t.Key()).Elem()
			if name != nil {
				k.SetString(name(f, i))
			} else {
				f.follow(key, k, min(key.full, room/2))
			}
			put(v, k, f.make(value, t.Elem(), room-key.least))
		})
	}}
}
