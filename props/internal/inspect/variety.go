package inspect

import (
	"encoding"
	"encoding/json"
	"hash/maphash"
	"math/bits"
	"reflect"
	"slices"
)

// A Variety finds the fields that are the same in all the values that it is shown.
// The zero value is ready for use.
type Variety struct {
	roots   place
	hashes  map[*Value]uint64 // of the shared parts of the value being noted
	unknown uint64            // counts what cannot be compared, and so passes for varied
}

// A tally is what has been seen at one place.
type tally struct {
	noted   bool
	first   uint64 // the hash of the first value, with all its parts
	varied  bool
	matters bool // it is more than ignored fields and empty structs
	amount  bool // it is more than a string, a length or a presence
}

func (t *tally) note(hash uint64) {
	if !t.noted {
		t.noted, t.first = true, hash
	}
	t.varied = t.varied || hash != t.first
}

// Note adds a value.
func (y *Variety) Note(v *Value) {
	clear(y.hashes)
	if v.boxed {
		y.note(y.roots.inner("", anyMap.Item), v)
	} else {
		y.note(y.roots.inner("", v.typ), v)
	}
}

var seed = maphash.MakeSeed()

func mix(hash, x uint64) uint64 {
	high, low := bits.Mul64(hash^0xa0761d6478bd642f, x^0xe7037ed1a0b428db)
	return high ^ low
}

// note returns a hash of v.
func (y *Variety) note(at *place, v *Value) uint64 {
	p := at.unbox(v)
	hash := uint64(v.form)
	switch {
	case v.form == ignored:
		return 0
	case v.hidden:
		hash = y.unlike()
		p.amount = p.amount || v.typ.Kind() == reflect.Func
	case v.form >= record:
		hash = y.noteParts(p, v)
	case v.form >= text:
		hash = maphash.String(seed, v.text)
		p.amount = v.form != text
	case v.form != none:
		hash, p.amount = mix(hash, v.bits), true
	}
	p.matters = p.matters || v.form != record
	if p.note(hash); p != at {
		hash = mix(hash, maphash.Comparable(seed, v.typ))
		at.note(hash)
		at.matters, at.amount = true, at.amount || len(at.within) > 1
	}
	return hash
}

func (y *Variety) unlike() uint64 {
	y.unknown++
	return mix(y.unknown, 0)
}

func (y *Variety) noteParts(p *place, v *Value) uint64 {
	shared := v.isShared()
	if shared {
		if hash, ok := y.hashes[&v.parts[0]]; ok {
			return hash
		}
		if y.hashes == nil {
			y.hashes = map[*Value]uint64{}
		}
		y.hashes[&v.parts[0]] = y.unlike() // for a cycle that leads back here
	}
	hash := uint64(v.form)
	for i := range v.parts {
		part := p.of(v, i)
		hash = mix(hash, y.note(part, &v.parts[i]))
		p.matters = p.matters || part.matters
	}
	if v.form == table && len(v.parts) > 0 {
		for _, key := range v.keys() {
			hash = mix(hash, maphash.String(seed, key.text))
		}
		p.amount = v.typ.Key().Kind() <= reflect.Complex128 && v.typ.Item.Size() == 0 // a set of numbers
	}
	if shared {
		y.hashes[&v.parts[0]] = hash
	}
	return hash
}

// Constant returns the sorted paths of the fields that never varied, such as
// Spec.Overhead or Pods[].GPU, without the paths below them.
func (y *Variety) Constant() []string {
	var paths []string
	var list func(p *place, constant bool)
	list = func(p *place, constant bool) {
		constant = constant || !p.varied
		switch {
		case p.repeats || !p.matters:
		case constant && p.step != "" && (p.field != "" || len(p.children) == 0):
			paths = append(paths, p.path())
		default:
			for _, child := range p.children {
				list(child, constant)
			}
		}
	}
	for _, root := range y.roots.children {
		list(root, false)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// OnlyNames reports whether some field never varied, and nothing did but strings,
// lengths, and whether things are there.
func (y *Variety) OnlyNames() bool {
	return !slices.ContainsFunc(y.roots.children, amountVaried) && len(y.Constant()) > 0
}

func amountVaried(p *place) bool {
	return p.varied && (p.amount || isParsed(p.typ.Type) || slices.ContainsFunc(p.children, amountVaried))
}

// isParsed reports whether t reads itself from text. What it keeps as a string is then a value, and no name.
func isParsed(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
