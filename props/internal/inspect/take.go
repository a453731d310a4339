package inspect

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/schedkern/schedkern/props/internal/layout"
)

// Take returns a snapshot of v, without entering the fields of the given names.
// It panics with a [*TooLargeError] if v has more parts than the [Budget].
func Take[T any](v T, ignore ...string) *Value {
	snapshot, err := TryTake(v, ignore...)
	if err != nil {
		panic(err)
	}
	return snapshot
}

// TryTake is [Take] with an error in place of the panic.
func TryTake[T any](v T, ignore ...string) (*Value, error) {
	w := walker{ignore: ignore, left: Budget}
	snapshot := w.take(reflect.ValueOf(&v).Elem())
	if w.left < 0 {
		return nil, tooLarge(snapshot)
	}
	return snapshot, nil
}

// PrintV1 prints v as the saved failures of version 1 have it: whole, with atomics
// shown by their fields and quantities by their String method. The text must never
// change, since those files are recognised by it.
func PrintV1[T any](v T) string {
	w := walker{v1: true, left: math.MaxInt}
	p := printer{v1: true, zeros: true}
	return p.outline(w.take(reflect.ValueOf(&v).Elem()), true).lines(math.MaxInt)
}

// A walker visits what a pointer, slice or map refers to once, so cycles stay cycles.
type walker struct {
	ignore  []string
	v1      bool // see PrintV1
	shallow bool // it follows one pointer, and enters no map or slice
	left    int  // of the budget

	followed bool    // it has followed a pointer
	spare    []Value // parts are cut from blocks, to allocate seldom
	block    int
	seen     map[reference][]Value
	again    [][]Value // parts that were reached more than once
	tied     []Value   // maps in which several keys have one label
}

type reference struct {
	typ *layout.Type
	at  unsafe.Pointer
	n   int // tells apart slices that start together
}

// Growing a new map for each snapshot would take a quarter of the time.
var emptySeen = sync.Pool{New: func() any { return map[reference][]Value{} }}

func (w *walker) take(v reflect.Value) *Value {
	snapshot := new(Value)
	w.walk(snapshot, v, layout.Of(v.Type()))
	if w.seen != nil && len(w.seen) < 1000 { // a large one is slow to clear ever after
		clear(w.seen)
		emptySeen.Put(w.seen)
	}
	for i := range w.tied {
		w.breakTies(&w.tied[i])
	}
	for _, parts := range w.again {
		parts[0].shared = true
	}
	return snapshot
}

// walk needs a v that has an address, unless it is a number, flag or string.
func (w *walker) walk(dst *Value, v reflect.Value, t *layout.Type) {
	dst.typ = t
	switch v.Kind() {
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		dst.form, dst.bits = signed, uint64(v.Int())
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		dst.form, dst.bits = unsigned, v.Uint()
	case reflect.Float32, reflect.Float64:
		dst.form, dst.bits = float, math.Float64bits(v.Float())
	case reflect.Complex64, reflect.Complex128:
		if dst.form = printed; w.v1 || v.Complex() != 0 {
			dst.text = fmt.Sprint(v.Complex())
		}
	case reflect.Bool:
		if dst.form = boolean; v.Bool() {
			dst.bits = 1
		}
	case reflect.String:
		dst.form, dst.text = text, v.String()
	case reflect.Struct:
		w.walkStruct(dst, v, t)
	case reflect.Slice, reflect.Array:
		w.walkList(dst, v, t)
	case reflect.Map:
		w.walkMap(dst, v, t)
	case reflect.Pointer:
		w.walkPointer(dst, v, t)
	case reflect.Interface:
		w.walkInterface(dst, v)
	default:
		dst.hidden = !v.IsNil()
	}
}

// allot gives dst room for n parts, or reports that the budget is spent.
func (w *walker) allot(dst *Value, n int) bool {
	if n > w.left {
		dst.form, dst.bits, w.left = cut, uint64(n), -1
		return false
	}
	if w.left -= n; n > len(w.spare) {
		w.block = min(2*w.block+3, 127) // with its header, at most 8 KB
		w.spare = make([]Value, max(n, w.block))
	}
	dst.parts, w.spare = w.spare[:n:n], w.spare[n:]
	return true
}

// enter is allot for what may have been reached before. It reports whether the
// parts are still to be walked.
func (w *walker) enter(dst *Value, to reference, n int) bool {
	const few = 16
	if kind := dst.typ.Item.Kind(); dst.form != table && n <= few && (kind <= reflect.Complex128 || kind == reflect.String) {
		return w.allot(dst, n) // a few numbers or strings are cheaper to take again
	}
	if parts, ok := w.seen[to]; ok {
		dst.parts, w.again = parts, append(w.again, parts)
		return false
	}
	if !w.allot(dst, n) {
		return false
	}
	if w.seen == nil {
		w.seen = emptySeen.Get().(map[reference][]Value)
	}
	w.seen[to] = dst.parts
	return true
}

func (w *walker) skips(t *layout.Type) bool {
	return t.Role == layout.Plumbing || (t.Role == layout.Cache && !w.v1)
}

func (w *walker) walkStruct(dst *Value, v reflect.Value, t *layout.Type) {
	switch role := t.Role; {
	case role == layout.Atomic && !w.v1:
		w.walk(dst, layout.Load(v), t.Item)
	case role == layout.SyncMap && w.shallow:
		dst.form = record
	case role == layout.SyncMap:
		w.walkSyncMap(dst, v, t)
	case role == layout.Quantity && !w.v1:
		dst.form, dst.text, dst.bits = quantity, layout.Amount(v), uint64(layout.Digits(v))
		dst.binary = layout.IsBinary(v, t)
	case role >= layout.Textual:
		w.walkPrinted(dst, v, t)
	default:
		if dst.form = record; !w.allot(dst, len(t.Fields)) {
			return
		}
		for i, f := range t.Fields {
			if w.skips(f.Type) || slices.Contains(w.ignore, f.Name) {
				dst.parts[i].form, dst.parts[i].typ = ignored, f.Type
			} else {
				w.walk(&dst.parts[i], v.Field(f.Index), f.Type)
			}
		}
	}
}

func (w *walker) walkPrinted(dst *Value, v reflect.Value, t *layout.Type) {
	if dst.form = printed; v.IsZero() {
		return
	}
	if t.Role == layout.Big {
		dst.bits = uint64(layout.Digits(v))
	}
	if f, ok := reflect.TypeAssert[*big.Float](layout.Open(v).Addr()); ok && !w.v1 {
		dst.text = f.Text('g', -1) // String keeps ten digits
	} else {
		dst.text = layout.Print(v)
	}
	if dst.text == zeroText(t) {
		dst.text = ""
	}
}

func (w *walker) walkInterface(dst *Value, v reflect.Value) {
	if v.IsNil() {
		return
	}
	held := layout.Open(v).Elem()
	t := layout.Of(held.Type())
	if dst.hidden = w.skips(t); !dst.hidden {
		w.walk(dst, layout.Open(held), t)
		dst.boxed = true
	}
}

func (w *walker) walkPointer(dst *Value, v reflect.Value, t *layout.Type) {
	if v.IsNil() || (w.shallow && w.followed) {
		return
	}
	if dst.form, w.followed = pointer, true; t.Item.Size() > 0 {
		dst.bits = uint64(v.Pointer())
	}
	if w.enter(dst, reference{t, v.UnsafePointer(), 1}, 1) {
		w.walk(&dst.parts[0], v.Elem(), t.Item)
	}
}

func (w *walker) walkList(dst *Value, v reflect.Value, t *layout.Type) {
	isSlice, n := v.Kind() == reflect.Slice, v.Len()
	if isSlice && w.shallow {
		return
	}
	if dst.form = list; isSlice {
		dst.bits = uint64(layout.End(v))
	}
	if n == 0 || (isSlice && !w.enter(dst, reference{t, v.UnsafePointer(), n}, n)) || (!isSlice && !w.allot(dst, n)) {
		return
	}
	for i := range dst.parts {
		w.walk(&dst.parts[i], v.Index(i), t.Item)
	}
}
