package layout

import (
	"maps"
	"reflect"
	"sync"
)

// Open returns v in a form that has an address and may be set, even if it was
// reached through an unexported field. What has no address is copied.
func Open(v reflect.Value) reflect.Value {
	switch {
	case v.CanSet():
		return v
	case v.CanAddr():
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func pointerTo(v reflect.Value) any { return Open(v).Addr().Interface() }

// Load returns what an [Atomic] holds.
func Load(v reflect.Value) reflect.Value {
	return Open(Open(v).Addr().MethodByName("Load").Call(nil)[0])
}

// Store sets an [Atomic] that is still zero.
func Store(v, held reflect.Value) {
	if !held.IsZero() { // atomic.Value refuses nil
		Open(v).Addr().MethodByName("Store").Call([]reflect.Value{held})
	}
}

// Entries returns a copy of a [SyncMap], as a map[any]any.
func Entries(v reflect.Value) reflect.Value {
	return Open(reflect.ValueOf(maps.Collect(pointerTo(v).(*sync.Map).Range)))
}

// End identifies the array behind a slice, since slices of one array may start
// apart but end together. It is 0 if there is nothing to write to.
func End(slice reflect.Value) uintptr {
	size := uintptr(slice.Cap()) * slice.Type().Elem().Size()
	if size == 0 {
		return 0
	}
	return slice.Pointer() + size - 1
}

// Digits identifies the memory, if any, that a [Big] or a [Quantity] points to.
// Arithmetic writes to it, so a plain copy of such a number is not independent.
func Digits(v reflect.Value) uintptr {
	switch v.Kind() {
	case reflect.Pointer:
		return v.Pointer()
	case reflect.Slice:
		return End(v)
	case reflect.Struct:
		for i := range v.NumField() {
			if at := Digits(v.Field(i)); at != 0 {
				return at
			}
		}
	}
	return 0
}
