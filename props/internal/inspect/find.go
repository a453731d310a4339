package inspect

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// This file holds the questions that are answered by looking through one snapshot.

// visited has the shared parts that a search has entered.
type visited map[*Value]bool

// first reports whether v's parts are yet to be entered, and notes that they are now.
func (s *visited) first(v *Value) bool {
	if !v.isShared() {
		return true
	}
	if *s == nil {
		*s = visited{}
	}
	known := (*s)[&v.parts[0]]
	(*s)[&v.parts[0]] = true
	return !known
}

// A finder looks for a part that matches, outside the ignored fields.
type finder struct {
	Likeness
	matches func(name string, v *Value) bool
	seen    visited
	trail   trail
}

func (f *finder) find(name string, v *Value) bool {
	if f.matches(name, v) {
		return true
	}
	if !f.seen.first(v) {
		return false
	}
	for i := range v.parts {
		if !f.ignores(v, i) && f.find(v.nameOf(i, name), &v.parts[i]) {
			f.trail.add(v, i)
			return true
		}
	}
	return false
}

// holds reports whether v, which has the given name, or any part of it matches.
func (l Likeness) holds(name string, v *Value, matches func(name string, v *Value) bool) bool {
	return (&finder{Likeness: l, matches: matches}).find(name, v)
}

func (l Likeness) each(v *Value, visit func(name string, v *Value)) {
	l.holds("", v, func(name string, v *Value) bool {
		visit(name, v)
		return false
	})
}

func (l *Likeness) ignores(v *Value, part int) bool {
	return v.parts[part].form == ignored || (v.form == record && slices.Contains(l.Ignore, v.typ.Fields[part].Name))
}

// Peaks has the largest float that was seen under each field, key or index. A sum
// that has been large keeps the rounding errors of that size when it is small again.
type Peaks map[string]float64

// Note raises the peaks to the floats of v.
func (p Peaks) Note(v *Value) {
	Likeness{}.each(v, func(name string, v *Value) {
		if x := math.Abs(math.Float64frombits(v.bits)); v.form == float && x > p[name] && !math.IsInf(x, 0) {
			p[name] = x
		}
	})
}

var immutable = reflect.TypeFor[*time.Location]()

// Shared returns the path of a pointer, slice, map or big number of b that refers
// to memory of a, outside the ignored fields. Both must be snapshots of live values.
func (l Likeness) Shared(a, b *Value) (path string, found bool) {
	owned := map[uint64]bool{}
	l.each(a, func(_ string, v *Value) {
		if v.memory() != 0 && v.typ.Type != immutable {
			owned[v.memory()] = true
		}
	})
	f := finder{Likeness: l, matches: func(_ string, v *Value) bool { return v.memory() != 0 && owned[v.memory()] }}
	found = f.find("", b)
	return f.trail.String(), found
}

// Size counts the items of lists, and the numbers, quantities and flags that are not zero.
func (v *Value) Size() (size int) {
	Likeness{}.each(v, func(_ string, v *Value) {
		switch {
		case v.form == list && v.typ.Kind() == reflect.Slice:
			size += len(v.parts)
		case v.isAmount() && !v.isZero():
			size++
		}
	})
	return size
}

// Strings returns every string and map key in v. A key that is no string is given as it prints.
func (v *Value) Strings() (all []string) {
	Likeness{}.each(v, func(_ string, v *Value) {
		switch v.form {
		case text:
			all = append(all, v.text)
		case table:
			for _, key := range v.keys() {
				if unquoted, err := strconv.Unquote(key.text); err == nil && v.typ.Key().Kind() == reflect.Interface {
					key.text = unquoted
				}
				all = append(all, key.text)
			}
		}
	})
	return all
}
