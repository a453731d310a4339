package family

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/props/draw"
)

// Damage knows no kernel, so it makes the inputs that no generator's author
// thought of: negative amounts, stray indices, repeated ids, counts of 10¹².

func (in *input[In, Out]) Damaged(s *draw.Source) Input {
	damaged, err := in.def.Parse(damage[In](s, in.JSON()))
	if err != nil {
		return in
	}
	return damaged
}

func (in *input[In, Out]) DamagedOut(s *draw.Source, out []byte) []byte {
	if s.Chance(0.05) {
		refusals := append(slices.Clone(in.def.Refusals), "crash")
		return encode(refusalOut{draw.OneOf(s, refusals...)})
	}
	return damage[Out](s, out)
}

// damage changes one part of a T in its JSON form. If the result has no such
// form, it returns data.
func damage[T any](s *draw.Source, data []byte) []byte {
	value, err := strictjson.Unmarshal[T]("", data)
	if err != nil {
		return data
	}
	damageValue(s, reflect.ValueOf(&value).Elem())
	damaged, err := strictjson.Marshal(value)
	if err != nil {
		return data
	}
	return damaged
}

func damageValue(s *draw.Source, v reflect.Value) {
	if !v.CanSet() {
		return
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		n := v.Int()
		v.SetInt(draw.OneOf(s, n+1, n-1, 0, -1, 2*n, 65, 1001, 1<<31, 1e12, math.MaxInt64, math.MinInt64))
	case v.CanUint():
		n := v.Uint()
		v.SetUint(draw.OneOf(s, n+1, n-1, 0, math.MaxUint64))
	case v.CanFloat():
		x := v.Float()
		v.SetFloat(draw.OneOf(s, x+1, x-1, 0, -1, 2*x, x/2, math.Nextafter(x, math.MaxFloat64), math.Copysign(0, -1), math.SmallestNonzeroFloat64, math.MaxFloat64))
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case kind == reflect.String:
		v.SetString(s.Name())
	case kind == reflect.Pointer && v.IsNil():
		v.Set(reflect.New(v.Type().Elem()))
	case kind == reflect.Pointer:
		damageValue(s, v.Elem())
	case kind == reflect.Struct && v.NumField() > 0:
		damageValue(s, v.Field(s.Index(v.NumField())))
	case kind == reflect.Array && v.Len() > 0:
		damageValue(s, v.Index(s.Index(v.Len())))
	case kind == reflect.Slice:
		damageSlice(s, v)
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		damageMap(s, v)
	}
}

func damageSlice(s *draw.Source, v reflect.Value) {
	n := v.Len()
	if n == 0 {
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return
	}
	i := s.Index(n)
	switch s.Index(12) {
	case 0:
		v.Set(reflect.AppendSlice(v.Slice(0, i), v.Slice(i+1, n)))
	case 1:
		v.Set(reflect.Append(v, v.Index(i)))
	case 2:
		reflect.Swapper(v.Interface())(i, s.Index(n))
	case 3:
		v.SetLen(0)
	case 4:
		for v.Len() < pastLimit {
			v.Set(reflect.Append(v, v.Index(i)))
		}
	default:
		damageValue(s, v.Index(i))
	}
}

// pastLimit is one more than the limits on resources and on GPUs.
const pastLimit = 65

func damageMap(s *draw.Source, v reflect.Value) {
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	keyNamed := func(name string) reflect.Value { return reflect.ValueOf(name).Convert(v.Type().Key()) }
	keys := append(v.MapKeys(), keyNamed(s.Name()))
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	key, element := draw.OneOf(s, keys...), reflect.New(v.Type().Elem()).Elem()
	if old := v.MapIndex(key); old.IsValid() {
		element.Set(old)
	}
	switch s.Index(10) {
	case 0:
		v.SetMapIndex(key, reflect.Value{})
	case 1:
		// New keys grow from an old one, and so keep any form that keys must have.
		for name, added := key.String(), 0; added < pastLimit; name, added = name+"r", added+1 {
			v.SetMapIndex(keyNamed(name), element)
		}
	default:
		damageValue(s, element)
		v.SetMapIndex(key, element)
	}
}
