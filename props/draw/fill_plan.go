package draw

import (
	"fmt"
	"math"
	"reflect"
	"sync"
	"time"
)

// A plan has a recipe for each type within one root type. Once made it does not
// change, so goroutines can share it.
type plan struct {
	rules
	root      *recipe
	recipes   map[reflect.Type]*recipe
	newRecipe func(t reflect.Type, path string) *recipe
	home      string // the package of the first struct met
	fillers   sync.Pool
}

// A recipe fills the values of one type.
type recipe struct {
	fill func(f *filler, v reflect.Value, room float64) // nil if they stay zero
	size

	unfinished bool // the types within it are still being planned
	recursive  bool // it was met again within itself
}

func (r *recipe) staysZero() bool { return r.fill == nil && !r.unfinished }

// leaf is the recipe of a type with no optional parts.
func leaf(fill func(*filler, reflect.Value)) *recipe {
	return &recipe{
		fill: func(f *filler, v reflect.Value, _ float64) { fill(f, v) },
		size: size{least: 1, full: 1},
	}
}

func emptyPlan(given []Rule) *plan {
	p := &plan{recipes: map[reflect.Type]*recipe{}, rules: rules{
		lo: math.MinInt64, hi: math.MaxInt64,
		types:  map[reflect.Type]func(*filler) reflect.Value{},
		fields: map[string]*fieldRule{},
	}}
	for _, rule := range given {
		rule.apply(&p.rules)
	}
	p.fillers.New = func() any { return &filler{plan: p, taken: map[string]bool{}} }
	return p
}

func newPlan(root reflect.Type, given []Rule) *plan {
	p := emptyPlan(given)
	p.newRecipe = p.recipeByKind
	p.root = p.itemRecipe(root, root.String())
	if p.holdsNothing(root) {
		panic(fmt.Sprintf("draw.Fill: cannot make up any part of a %v: give it a draw.Type rule, or write a generator", root))
	}
	for name, rule := range p.fields {
		if !rule.used {
			panic(fmt.Sprintf("draw.Fill: %v has no field %q to fill", root, name))
		}
	}
	for t := range p.types {
		if p.recipes[t] == nil {
			panic(fmt.Sprintf("draw.Fill: %v has no %v to fill", root, t))
		}
	}
	return p
}

// recipeFor plans t, and every type within it. The path is for messages.
func (p *plan) recipeFor(t reflect.Type, path string) *recipe {
	if r := p.recipes[t]; r != nil {
		if r.unfinished && t.Kind() == reflect.Pointer {
			p.recipes[t.Elem()].recursive = true // and not both, which would count a level twice
		} else if r.unfinished {
			r.recursive = true
		}
		return r
	}
	r := &recipe{unfinished: true, size: unknownSize}
	p.recipes[t] = r
	var made *recipe
	switch draw := p.types[t]; {
	case draw != nil:
		made = leaf(func(f *filler, v reflect.Value) { v.Set(draw(f)) })
	case fillsItself(t):
		made, r.recursive = &recipe{fill: (*filler).callFuzz, size: unknownSize}, true
	default:
		made = p.newRecipe(t, path)
	}
	r.fill, r.size, r.unfinished = made.fill, made.size, false
	return r
}

// itemRecipe is recipeFor for a place where nil is never meant.
func (p *plan) itemRecipe(t reflect.Type, path string) *recipe {
	r := p.recipeFor(t, path)
	if t.Kind() != reflect.Pointer || p.types[t] != nil {
		return r
	}
	return pointerTo(p.recipeFor(t.Elem(), path))
}

func (p *plan) recipeByKind(t reflect.Type, path string) *recipe {
	switch {
	case isLock(t):
		return &recipe{}
	case t == reflect.TypeFor[time.Duration]():
		return leaf((*filler).fillDuration)
	case isResourceName(t):
		return leaf(func(f *filler, v reflect.Value) { v.SetString(f.resourceName(0)) })
	case t.Kind() == reflect.String:
		return leaf((*filler).fillString)
	case isScalar(t):
		return leaf((*filler).fillScalar)
	}
	switch t.Kind() {
	case reflect.Struct:
		return p.structRecipe(t, path)
	case reflect.Pointer:
		return p.pointerRecipe(t, path)
	case reflect.Array:
		return p.arrayRecipe(t, path+"[i]")
	case reflect.Slice:
		return p.sliceRecipe(t, path+"[i]")
	case reflect.Map:
		return p.mapRecipe(t, path+"[key]")
	}
	return &recipe{}
}

// A filler is the state of a plan while it fills one value.
type filler struct {
	*plan
	*Source
	start   int             // how many choices the source had made before
	depth   int             // optional parts now open
	nesting int             // values of recursive types now open
	taken   map[string]bool // by the fields that are [Unique]
	gofuzz  gofuzzState
	v1      v1Budget
}

func (p *plan) fill(s *Source, v reflect.Value) {
	f := p.fillers.Get().(*filler)
	clear(f.taken)
	*f = filler{plan: p, Source: s, start: len(s.stream().Choices()), taken: f.taken, gofuzz: gofuzzState{fuzzer: f.gofuzz.fuzzer}}
	f.follow(p.root, v, f.rootRoom())
	p.fillers.Put(f)
}

// follow fills v, which is zero, by its recipe.
func (f *filler) follow(r *recipe, v reflect.Value, room float64) {
	switch {
	case r.fill == nil:
	case r.recursive:
		if f.nesting++; f.nesting > 1 {
			room = r.halve(room)
		}
		r.fill(f, v, room)
		f.nesting--
	default:
		r.fill(f, v, room)
	}
}

// make returns a new value of type t, filled by its recipe.
func (f *filler) make(r *recipe, t reflect.Type, room float64) reflect.Value {
	v := reflect.New(t).Elem()
	f.follow(r, v, room)
	return v
}
