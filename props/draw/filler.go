package draw

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"sync"
	"time"

	fuzz "github.com/google/gofuzz"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// These keep a value finite and of a readable size, whatever its type.
const (
	maxFillDepth  = 8
	maxFillLength = 20
	maxFillItems  = 200
)

// A filler is a Fuzzer that has a function for each type within one root type.
type filler struct {
	*fuzz.Fuzzer
	lo, hi int64
	noNil  bool
	types  map[reflect.Type]func(*Source, reflect.Value)
	fields map[string]*fieldRule
	home   string // the package whose unexported fields are filled
	known  map[reflect.Type]bool

	source       *Source
	depth, items int
	taken        map[string]bool // by the fields that are [Unique]
}

func newFiller(root reflect.Type, rules []Rule) *filler {
	f := &filler{
		lo: math.MinInt64, hi: math.MaxInt64,
		types:  map[reflect.Type]func(*Source, reflect.Value){},
		fields: map[string]*fieldRule{},
		known:  map[reflect.Type]bool{},
		taken:  map[string]bool{},
	}
	f.Fuzzer = fuzz.New().RandSource(f)
	for _, rule := range rules {
		rule.apply(f)
	}
	f.learn(root, root.String())
	for name, rule := range f.fields {
		if !rule.used {
			panic(fmt.Sprintf("draw.Fill: %v has no field %q to fill", root, name))
		}
	}
	for t := range f.types {
		if !f.known[t] {
			panic(fmt.Sprintf("draw.Fill: %v has no %v to fill", root, t))
		}
	}
	return f
}

// Int63 makes the stream the source of what gofuzz and Fuzz methods draw.
func (f *filler) Int63() int64 {
	return int64(f.source.choose(math.MaxInt64, func(b *stream.Bias) uint64 { return b.UpTo(math.MaxInt64) }))
}

// Seed does nothing: the stream has its own.
func (*filler) Seed(int64) {}

// learn gives gofuzz a function for t, and for every type within it.
func (f *filler) learn(t reflect.Type, path string) {
	if f.known[t] {
		return
	}
	f.known[t] = true
	if f.types[t] == nil && reflect.PointerTo(t).Implements(reflect.TypeFor[fuzz.Interface]()) {
		return
	}
	fill := f.method(t, path)
	signature := reflect.FuncOf([]reflect.Type{reflect.PointerTo(t), reflect.TypeFor[fuzz.Continue]()}, nil, false)
	f.Funcs(reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		fill(args[0].Elem())
		return nil
	}).Interface())
}

func (f *filler) method(t reflect.Type, path string) func(reflect.Value) {
	if set := f.types[t]; set != nil {
		return func(v reflect.Value) { set(f.source, v) }
	}
	switch t.Kind() {
	case reflect.Struct:
		return f.structMethod(t, path)
	case reflect.Pointer:
		f.learn(t.Elem(), path)
		return f.fillPointer
	case reflect.Array, reflect.Slice:
		f.learn(t.Elem(), path+"[i]")
		return f.fillList
	case reflect.Map:
		f.learn(t.Key(), path+"[key]")
		f.learn(t.Elem(), path+"[key]")
		return f.fillMap
	case reflect.Interface, reflect.Chan, reflect.Func, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		panic(cannotFill(t, path))
	default:
		return f.fillScalar
	}
}

func cannotFill(t reflect.Type, path string) string {
	return fmt.Sprintf("draw.Fill: cannot make up %s, a %v: give it a draw.Type or draw.Field rule, or draw.Leave it zero", path, t)
}

func (f *filler) structMethod(t reflect.Type, path string) func(reflect.Value) {
	if t == reflect.TypeFor[time.Time]() {
		return f.fillTime
	}
	if t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic" {
		return func(reflect.Value) {}
	}
	var steps []func(reflect.Value)
	for i := range t.NumField() {
		field := t.Field(i)
		f.home = cmp.Or(f.home, t.PkgPath(), field.PkgPath)
		if fill := f.fieldMethod(t, field, path+"."+field.Name); fill != nil {
			steps = append(steps, func(v reflect.Value) {
				fill(reflect.NewAt(field.Type, v.Field(i).Addr().UnsafePointer()).Elem())
			})
		}
	}
	isLock := reflect.PointerTo(t).Implements(reflect.TypeFor[sync.Locker]())
	if len(steps) == 0 && t.Size() > 0 && t.PkgPath() != f.home && !isLock {
		panic(cannotFill(t, path))
	}
	return func(v reflect.Value) {
		for _, step := range steps {
			step(v)
		}
	}
}

// fieldMethod returns nil for a field that stays zero.
func (f *filler) fieldMethod(owner reflect.Type, field reflect.StructField, path string) func(reflect.Value) {
	for _, name := range []string{owner.Name() + "." + field.Name, field.Name} {
		rule := f.fields[name]
		if rule == nil {
			continue
		}
		if rule.typ != nil && !rule.typ.AssignableTo(field.Type) && (rule.typ.Kind() != field.Type.Kind() || !rule.typ.ConvertibleTo(field.Type)) {
			panic(fmt.Sprintf("draw.Fill: %s is a %v, but its rule draws a %v", path, field.Type, rule.typ))
		}
		rule.used = true
		return func(v reflect.Value) { rule.set(f.source, v) }
	}
	if field.Name == "_" || (!field.IsExported() && owner.Name() != "" && field.PkgPath != f.home) {
		return nil
	}
	f.learn(field.Type, path)
	return f.fill
}
