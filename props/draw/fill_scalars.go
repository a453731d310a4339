package draw

import (
	"math"
	"reflect"
	"time"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

func isNumber(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64 }

func isScalar(t reflect.Type) bool {
	return isNumber(t) || t.Kind() == reflect.Bool || t.Kind() == reflect.String
}

func (f *filler) fillScalar(v reflect.Value) {
	if kind := v.Kind(); kind == reflect.Int64 || kind == reflect.Uint64 || v.CanFloat() {
		f.bias().Drawing(stream.Amount)
		defer f.bias().Drawing(stream.Other)
	}
	switch {
	case v.CanInt():
		top := int64(math.MaxInt64) >> (64 - v.Type().Bits())
		v.SetInt(f.intIn(-top-1, top))
	case v.CanUint():
		top := uint64(math.MaxUint64) >> (64 - v.Type().Bits())
		n := uint64(f.intIn(0, int64(min(top, math.MaxInt64))))
		if top > math.MaxInt64 && f.hi == math.MaxInt64 && !f.bias().Typical() && f.Chance(0.1) {
			n = top - n
		}
		v.SetUint(n)
	case v.CanFloat():
		v.SetFloat(f.Float(float64(f.lo), float64(f.hi)))
	case v.Kind() == reflect.Bool:
		v.SetBool(f.Bool())
	default:
		v.SetString(f.Name())
	}
}

// fillString makes the strings of a large type shrink to "", which a report leaves
// out. It would otherwise list dozens of fields that are "a" and do not matter.
func (f *filler) fillString(v reflect.Value) {
	const large = 100 // choices
	name := f.Name()
	if f.root.full > large && name == names[0] {
		name = ""
	} else if f.root.full > large && name == "" {
		name = names[0]
	}
	v.SetString(name)
}

// intIn draws from the part of a type's range that is nearest to the filler's.
func (f *filler) intIn(lo, hi int64) int64 {
	return f.Int64(min(max(f.lo, lo), hi), max(min(f.hi, hi), lo))
}

func (f *filler) time() time.Time {
	const year2020 = 1_577_836_800
	return time.Unix(year2020+f.Int64(0, 1<<30), 0).UTC()
}

func (f *filler) fillTime(v reflect.Value) { v.Set(reflect.ValueOf(f.time()).Convert(v.Type())) }

// duration counts nanoseconds or, as most real ones do, seconds.
func (f *filler) duration() time.Duration {
	unit := OneOf(f.Source, time.Nanosecond, time.Second)
	if n, ok := f.multiple(int64(unit), f.lo); ok {
		return time.Duration(n) * unit
	}
	return time.Duration(f.Int64(f.lo, f.hi))
}

func (f *filler) fillDuration(v reflect.Value) { v.SetInt(int64(f.duration())) }

// multiple draws n such that n units are from lo to the top of the filler's range,
// if there is one.
func (f *filler) multiple(unit, lo int64) (n int64, ok bool) {
	least, most := lo/unit, f.hi/unit
	if lo%unit > 0 {
		least++
	}
	if f.hi%unit < 0 {
		most--
	}
	if least > most {
		return 0, false
	}
	return f.Int64(least, most), true
}
