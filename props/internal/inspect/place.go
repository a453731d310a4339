package inspect

import (
	"maps"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props/internal/layout"
)

// A place is a path without its indices and keys, such as Pods[].GPU. The places
// of a recursive type are few: all levels below the second count as the second.
type place struct {
	parent   *place
	children []*place
	step     string // from the parent: ".GPU", "[]", or nothing through a pointer or interface
	field    string
	typ      *layout.Type
	repeats  bool // it is in the second level of a recursive type

	fields []*place // by their index
	within []*place // for items, targets and what interfaces hold, by type; they may be ancestors
	tally           // for Variety
}

func (p *place) path() string {
	var steps []string
	for ; p != nil; p = p.parent {
		steps = append(steps, p.step)
	}
	slices.Reverse(steps)
	return strings.TrimPrefix(strings.Join(steps, ""), ".")
}

func (p *place) add(child *place) *place {
	child.parent, child.repeats = p, child.repeats || p.repeats
	p.children = append(p.children, child)
	return child
}

// of returns the place of a part of v, which is at p.
func (p *place) of(v *Value, part int) *place {
	switch {
	case v.form == pointer:
		return p.inner("", v.typ.Item)
	case v.form == table && isSetOfPointers(v.typ):
		return p.inner("[]", v.parts[part].typ)
	case v.form != record:
		return p.inner("[]", v.typ.Item)
	}
	if p.fields == nil {
		for _, f := range v.typ.Fields {
			p.fields = append(p.fields, p.add(&place{step: "." + f.Name, field: f.Name, typ: f.Type}))
		}
	}
	return p.fields[part]
}

// inner returns the place of an item, a target or what an interface holds.
func (p *place) inner(step string, t *layout.Type) *place {
	for _, known := range p.within {
		if known.typ == t {
			return known
		}
	}
	found := &place{step: step, typ: t}
	for above := p; above != nil && found.parent == nil; above = above.parent {
		switch {
		case above.typ != t:
		case above.repeats:
			found = above
		default:
			found.repeats = true
		}
	}
	if found.parent == nil {
		p.add(found)
	}
	p.within = append(p.within, found)
	return found
}

// unbox returns the place of v itself, if p is that of an interface that holds it.
func (p *place) unbox(v *Value) *place {
	if v.boxed {
		return p.inner("", v.typ)
	}
	if p.parent == nil {
		p.typ = v.typ
	}
	return p
}

// each visits v, which is at p, and its parts.
func (p *place) each(v *Value, visit func(*place, *Value)) {
	var seen visited
	var walk func(*place, *Value)
	walk = func(p *place, v *Value) {
		p = p.unbox(v)
		if visit(p, v); seen.first(v) {
			for i := range v.parts {
				walk(p.of(v, i), &v.parts[i])
			}
		}
	}
	walk(p, v)
}

// Traits returns the sorted paths, without indices and keys, of the numbers,
// quantities and flags that are not zero.
func (v *Value) Traits() []string {
	places, paths := map[*place]bool{}, map[string]bool{}
	new(place).each(v, func(p *place, v *Value) {
		if v.isAmount() && !v.isZero() && !places[p] {
			places[p], paths[p.path()] = true, true
		}
	})
	return slices.Sorted(maps.Keys(paths))
}
