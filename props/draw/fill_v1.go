package draw

import (
	"reflect"
	"sync"
	"time"
)

// This file is how Fill reads the choices of a saved failure of version 1. Such a
// file holds nothing else, so the same choices must give the same value for good.
// Do not improve it.

const (
	v1MaxDepth  = 8
	v1MaxLength = 20
	v1MaxItems  = 200
)

type v1Budget struct{ depth, items int }

func (b v1Budget) hasRoom() bool { return b.depth < v1MaxDepth && b.items < v1MaxItems }

func newPlanV1(root reflect.Type, given []Rule) *plan {
	p := emptyPlan(given)
	p.newRecipe = p.recipeV1
	p.recipeFor(root, root.String())
	p.root = leaf((*filler).fillItemV1)
	return p
}

func (p *plan) recipeV1(t reflect.Type, path string) *recipe {
	fillable := func(t reflect.Type) bool { return !p.recipeFor(t, path).staysZero() }
	switch kind := t.Kind(); {
	case isScalar(t):
		return leaf((*filler).fillScalar)
	case t == reflect.TypeFor[time.Time]():
		return leaf((*filler).fillTime)
	case kind == reflect.Struct:
		return p.structRecipeV1(t, path)
	case kind == reflect.Pointer && fillable(t.Elem()):
		return leaf(func(f *filler, v reflect.Value) {
			if (f.noNil && f.v1.depth < v1MaxDepth) || (f.v1.hasRoom() && f.Chance(0.8)) {
				f.fillItemV1(v)
			}
		})
	case kind == reflect.Array && fillable(t.Elem()):
		return leaf(func(f *filler, v reflect.Value) {
			for i := range v.Len() {
				f.fillItemV1(v.Index(i))
			}
		})
	case kind == reflect.Slice && fillable(t.Elem()):
		return leaf(func(f *filler, v reflect.Value) {
			f.eachItemV1(func() { v.Set(reflect.Append(v, f.newItemV1(t.Elem()))) })
		})
	case kind == reflect.Map && fillable(t.Key()) && fillable(t.Elem()):
		return leaf(func(f *filler, v reflect.Value) {
			v.Set(reflect.MakeMap(t))
			f.eachItemV1(func() { v.SetMapIndex(f.newItemV1(t.Key()), f.newItemV1(t.Elem())) })
		})
	}
	return &recipe{}
}

func (p *plan) structRecipeV1(t reflect.Type, path string) *recipe {
	if t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic" {
		return fieldsRecipe(nil)
	}
	fields := p.filledFields(t, path, func(field reflect.StructField) bool {
		return field.IsExported() || t.Name() == "" || field.PkgPath == p.home
	})
	isLock := reflect.PointerTo(t).Implements(reflect.TypeFor[sync.Locker]())
	if len(fields) == 0 && t.Size() > 0 && t.PkgPath() != p.home && !isLock {
		return &recipe{}
	}
	return fieldsRecipe(fields)
}

func (f *filler) fillItemV1(v reflect.Value) {
	if v.Kind() == reflect.Pointer && f.types[v.Type()] == nil {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	f.v1.depth++
	f.v1.items++
	f.follow(f.recipes[v.Type()], v, 0)
	f.v1.depth--
}

func (f *filler) newItemV1(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	f.fillItemV1(v)
	return v
}

func (f *filler) eachItemV1(item func()) {
	if f.v1.hasRoom() {
		List(f.Source, 0, v1MaxLength, func(int) struct{} {
			item()
			return struct{}{}
		})
	}
}
