package inspect

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// This file holds the questions that are answered by looking through one snapshot.

// A finder looks for a part that matches, outside the ignored fields.
type finder struct {
	Likeness
	matches func(name string, v *Value) bool
	seen    map[*Value]bool
}

func (f *finder) find(name string, v *Value) (path string, found bool) {
	if f.matches(name, v) {
		return "", true
	}
	if v.target != nil && !f.seen[v.target] {
		if f.seen == nil {
			f.seen = map[*Value]bool{}
		}
		f.seen[v.target] = true
		return f.find(name, v.target)
	}
	for i := range v.parts {
		if f.ignores(v, i) {
			continue
		}
		if path, found = f.find(v.nameOf(i), &v.parts[i]); found {
			return v.step(i) + path, true
		}
	}
	return "", false
}

// holds reports whether v, which has the given name, or any part of it matches.
func (l Likeness) holds(name string, v *Value, matches func(name string, v *Value) bool) bool {
	_, found := (&finder{Likeness: l, matches: matches}).find(name, v)
	return found
}

func (l Likeness) each(v *Value, visit func(name string, v *Value)) {
	l.holds("", v, func(name string, v *Value) bool {
		visit(name, v)
		return false
	})
}

func (l Likeness) ignores(v *Value, part int) bool {
	return v.form == record && slices.Contains(l.Ignore, v.parts[part].label)
}

// nameOf is the field, key or index of one of v's parts.
func (v *Value) nameOf(part int) string {
	if v.form == list {
		return strconv.Itoa(part)
	}
	return v.parts[part].label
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

// Shared returns the path of a pointer, slice or map of b that refers to memory
// of a, outside the ignored fields. Both must be snapshots of live values.
func (l Likeness) Shared(a, b *Value) (path string, found bool) {
	owned := map[uintptr]bool{}
	l.each(a, func(_ string, v *Value) {
		if v.memory != 0 && v.typ != immutable {
			owned[v.memory] = true
		}
	})
	return (&finder{Likeness: l, matches: func(_ string, v *Value) bool { return owned[v.memory] }}).find("", b)
}

// Size counts the items of lists, and the numbers and flags that are not zero.
func (v *Value) Size() (size int) {
	Likeness{}.each(v, func(_ string, v *Value) {
		switch {
		case v.form == list && v.typ.Kind() == reflect.Slice:
			size += len(v.parts)
		case v.form >= boolean && v.form <= float && v.bits != 0:
			size++
		}
	})
	return size
}

// IsZero reports whether v is a zero value, or points to one.
func (v *Value) IsZero() bool {
	return v.isZero() || (v.target != nil && v.target.isZero())
}

// isZero reports whether v is a zero value, or an empty list or map.
func (v *Value) isZero() bool {
	switch {
	case v.form == printed:
		return v.bits == 1
	case v.form == record, v.form == list && v.typ.Kind() == reflect.Array:
		return !slices.ContainsFunc(v.parts, func(part Value) bool { return !part.isZero() })
	}
	return v.bits == 0 && v.text == "" && len(v.parts) == 0 && v.target == nil
}
