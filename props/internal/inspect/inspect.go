// Package inspect takes snapshots of values of any type, to compare and print
// them. Unlike a comparison of live values, a snapshot still shows what a value
// was after a function has changed it.
package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
)

// A Value is a snapshot of a Go value and of all that it points to, unexported
// fields included.
type Value struct {
	form   form
	boxed  bool // it was held by an interface, so its type is part of it
	typ    reflect.Type
	label  string // the name of the field, or the key, that holds it
	text   string
	bits   uint64
	parts  []Value
	target *Value
	memory uintptr // identifies what a pointer, slice or map refers to
}

type form uint8

const (
	none form = iota // nil, or something with no state to compare
	boolean
	signed
	unsigned
	float
	text
	printed // known only by how it prints
	record
	list
	table
	pointer
)

// Take returns a snapshot of v.
func Take[T any](v T) *Value {
	var snapshot Value
	new(walker).walk(&snapshot, reflect.ValueOf(&v).Elem())
	return &snapshot
}

type address struct {
	typ reflect.Type
	at  uintptr
}

// A walker visits what a pointer points to once, so cycles stay cycles.
type walker struct {
	seen    map[address]*Value
	shallow bool // it follows one pointer, and enters no map or slice
}

func (w *walker) walk(dst *Value, v reflect.Value) {
	dst.typ = v.Type()
	switch kind := v.Kind(); {
	case v.CanInt():
		dst.form, dst.bits = signed, uint64(v.Int())
	case v.CanUint():
		dst.form, dst.bits = unsigned, v.Uint()
	case v.CanFloat():
		dst.form, dst.bits = float, math.Float64bits(v.Float())
	case v.CanComplex():
		dst.form, dst.text = printed, fmt.Sprint(v.Complex())
	case kind == reflect.Bool:
		if dst.form = boolean; v.Bool() {
			dst.bits = 1
		}
	case kind == reflect.String:
		dst.form, dst.text = text, v.String()
	case dst.typ == syncMap && !w.shallow:
		w.walkSyncMap(dst, addressable(v).Addr().Interface().(*sync.Map))
	case kind == reflect.Struct:
		w.walkStruct(dst, addressable(v))
	case w.shallow && (kind == reflect.Map || kind == reflect.Slice || (kind == reflect.Pointer && len(w.seen) > 0)):
	case kind == reflect.Slice, kind == reflect.Array:
		w.walkList(dst, v)
	case kind == reflect.Map:
		w.walkMap(dst, v)
	case kind == reflect.Pointer && !v.IsNil():
		w.walkPointer(dst, v)
	case kind == reflect.Interface && !v.IsNil():
		if !isPlumbing(v.Elem().Type()) {
			w.walk(dst, v.Elem())
			dst.boxed = true
		}
	}
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (w *walker) walkStruct(dst *Value, v reflect.Value) {
	layout := layoutOf(v.Type())
	if layout.prints {
		if dst.form, dst.text = printed, textOf(v); dst.text == layout.zeroText {
			dst.bits = 1
		}
		return
	}
	dst.form, dst.parts = record, make([]Value, len(layout.fields))
	for i, f := range layout.fields {
		field := v.Field(f.Index[0])
		if !f.IsExported() && !isScalar(field.Kind()) {
			field = reflect.NewAt(f.Type, field.Addr().UnsafePointer()).Elem()
		}
		dst.parts[i].label = f.Name
		w.walk(&dst.parts[i], field)
	}
}

func isScalar(kind reflect.Kind) bool { return kind <= reflect.Complex128 || kind == reflect.String }

func (w *walker) walkList(dst *Value, v reflect.Value) {
	dst.form, dst.parts = list, make([]Value, v.Len())
	if size := v.Type().Elem().Size(); v.Kind() == reflect.Slice && v.Cap() > 0 && size > 0 {
		// Slices of one array may start apart, but end together.
		dst.memory = v.Pointer() + uintptr(v.Cap())*size - 1
	}
	for i := range dst.parts {
		w.walk(&dst.parts[i], v.Index(i))
	}
}

func (w *walker) walkMap(dst *Value, v reflect.Value) {
	dst.form, dst.memory, dst.parts = table, v.Pointer(), make([]Value, v.Len())
	for i, entries := 0, v.MapRange(); entries.Next(); i++ {
		key, value := entries.Key(), entries.Value()
		if key.Kind() == reflect.Pointer && value.Type().Size() == 0 {
			value = key // the members of a set of pointers are part of the state
		}
		dst.parts[i].label = labelOf(key)
		w.walk(&dst.parts[i], value)
	}
	slices.SortFunc(dst.parts, func(a, b Value) int {
		if a.label != b.label {
			return cmp.Compare(a.label, b.label)
		}
		return cmp.Compare(a.Brief(), b.Brief()) // pointers to equal keys
	})
}

func (w *walker) walkSyncMap(dst *Value, m *sync.Map) {
	w.walk(dst, reflect.ValueOf(maps.Collect(m.Range)))
	dst.memory = 0 // that of the copy
}

// labelOf names a map's entry. It looks only a little way into a key that is a
// pointer, which may well lead back to the map.
func labelOf(key reflect.Value) string {
	if key.Kind() == reflect.String {
		return key.String()
	}
	var snapshot Value
	(&walker{shallow: true}).walk(&snapshot, key)
	return snapshot.Brief()
}

func (w *walker) walkPointer(dst *Value, v reflect.Value) {
	if dst.form = pointer; v.Type().Elem().Size() > 0 {
		dst.memory = v.Pointer()
	}
	at := address{v.Type(), v.Pointer()}
	if dst.target = w.seen[at]; dst.target != nil {
		return
	}
	if w.seen == nil {
		w.seen = map[address]*Value{}
	}
	dst.target = new(Value)
	w.seen[at] = dst.target
	w.walk(dst.target, v.Elem())
}
