package draw

import (
	"path"
	"reflect"
	"sync"
)

// This file fills the types that are set through a Store method: atomics, sync.Map,
// and a program's own typed wrappers of these.

// storeMethod returns the Store method of t, if t is such a type.
func storeMethod(t reflect.Type) (store reflect.Method, ok bool) {
	if t.Kind() != reflect.Struct || (!isAtomic(t) && !wrapsAtomic(t)) {
		return store, false
	}
	store, ok = reflect.PointerTo(t).MethodByName("Store")
	if !ok || store.Type.IsVariadic() {
		return store, false
	}
	isMap := store.Type.NumIn() == 3 && store.Type.In(1).Comparable()
	return store, store.Type.NumIn() == 2 || isMap
}

func isAtomic(t reflect.Type) bool {
	return path.Base(t.PkgPath()) == "atomic" || t == reflect.TypeFor[sync.Map]()
}

func wrapsAtomic(t reflect.Type) bool { return t.NumField() == 1 && isAtomic(t.Field(0).Type) }

// storeRecipe returns nil unless t has a Store method.
func (p *plan) storeRecipe(t reflect.Type, path string) *recipe {
	store, ok := storeMethod(t)
	if !ok {
		return nil
	}
	if store.Type.NumIn() == 3 {
		entries := reflect.MapOf(guess[string](store.Type.In(1)), guess[int](store.Type.In(2)))
		return p.entriesRecipe(entries, path+"[key]", func(m, key, value reflect.Value) {
			store.Func.Call([]reflect.Value{m.Addr(), key, value})
		})
	}
	held := store.Type.In(1)
	r := p.recipeFor(held, path)
	if r.staysZero() {
		return &recipe{}
	}
	return &recipe{size: r.size, fill: func(f *filler, v reflect.Value, room float64) {
		store.Func.Call([]reflect.Value{v.Addr(), f.make(r, held, room)})
	}}
}

// guess returns t, or T if t may be anything.
func guess[T any](t reflect.Type) reflect.Type {
	if t == reflect.TypeFor[any]() {
		return reflect.TypeFor[T]()
	}
	return t
}

// storer returns what stores a drawn value in a t, or nil if it cannot be done.
func storer(t, drawn reflect.Type) func(v, drawn reflect.Value) {
	store, ok := storeMethod(t)
	switch {
	case !ok:
	case store.Type.NumIn() == 2 && fits(drawn, store.Type.In(1)):
		return func(v, drawn reflect.Value) {
			store.Func.Call([]reflect.Value{v.Addr(), drawn.Convert(store.Type.In(1))})
		}
	case store.Type.NumIn() == 3 && drawn.Kind() == reflect.Map &&
		drawn.Key().AssignableTo(store.Type.In(1)) && drawn.Elem().AssignableTo(store.Type.In(2)):
		return func(v, drawn reflect.Value) {
			for key, value := range drawn.Seq2() {
				store.Func.Call([]reflect.Value{v.Addr(), key, value})
			}
		}
	}
	return nil
}
