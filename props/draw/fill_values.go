package draw

import (
	"math"
	"reflect"
	"time"
)

// This file holds the functions that a filler gives to gofuzz.

func (f *filler) fill(v reflect.Value) { f.Fuzz(v.Addr().Interface()) }

// fillItem is fill for a place where nil is never meant.
func (f *filler) fillItem(v reflect.Value) {
	if v.Kind() == reflect.Pointer && f.types[v.Type()] == nil {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	f.depth++
	f.items++
	f.fill(v)
	f.depth--
}

func (f *filler) hasRoom() bool { return f.depth < maxFillDepth && f.items < maxFillItems }

func (f *filler) fillPointer(v reflect.Value) {
	if (f.noNil && f.depth < maxFillDepth) || (f.hasRoom() && f.source.Chance(0.8)) {
		f.fillItem(v)
	}
}

func (f *filler) eachItem(item func()) {
	if f.hasRoom() {
		List(f.source, 0, maxFillLength, func(int) struct{} {
			item()
			return struct{}{}
		})
	}
}

func (f *filler) newItem(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	f.fillItem(v)
	return v
}

func (f *filler) fillList(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		f.eachItem(func() { v.Set(reflect.Append(v, f.newItem(v.Type().Elem()))) })
		return
	}
	for i := range v.Len() {
		f.fillItem(v.Index(i))
	}
}

func (f *filler) fillMap(v reflect.Value) {
	v.Set(reflect.MakeMap(v.Type()))
	f.eachItem(func() { v.SetMapIndex(f.newItem(v.Type().Key()), f.newItem(v.Type().Elem())) })
}

func (f *filler) fillTime(v reflect.Value) {
	const year2020 = 1_577_836_800
	v.Set(reflect.ValueOf(time.Unix(year2020+f.source.Int64(0, 1<<30), 0).UTC()))
}

func (f *filler) fillScalar(v reflect.Value) {
	switch s := f.source; {
	case v.CanInt():
		top := int64(math.MaxInt64) >> (64 - v.Type().Bits())
		v.SetInt(f.intIn(-top-1, top))
	case v.CanUint():
		top := uint64(math.MaxUint64) >> (64 - v.Type().Bits())
		n := uint64(f.intIn(0, int64(min(top, math.MaxInt64))))
		if top > math.MaxInt64 && f.hi == math.MaxInt64 && s.Chance(0.1) {
			n = top - n
		}
		v.SetUint(n)
	case v.CanFloat():
		v.SetFloat(s.Float(float64(f.lo), float64(f.hi)))
	case v.Kind() == reflect.Bool:
		v.SetBool(s.Bool())
	default:
		v.SetString(s.Name())
	}
}

// intIn draws from the part of a type's range that is nearest to the filler's.
func (f *filler) intIn(lo, hi int64) int64 {
	return f.source.Int64(min(max(f.lo, lo), hi), max(min(f.hi, hi), lo))
}
