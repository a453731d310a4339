package saved

import (
	"reflect"
	"slices"

	"github.com/schedkern/schedkern/props/internal/layout"
)

// mostExamples is how many values are drawn in search of what a file only names.
const mostExamples = 200

// A stock has what JSON cannot hold, taken from values of today's generator.
type stock struct {
	types  map[*layout.Type]bool // that interfaces held
	marked map[slot][]reflect.Value
	listed map[listing]bool
	lent   map[loan]reflect.Value
	taken  map[address]bool
	more   func() bool // adds one more example, if any is left
}

type listing struct {
	slot
	address
}

type loan struct {
	label string
	typ   reflect.Type
}

func newStock() *stock {
	s := &stock{
		types: map[*layout.Type]bool{}, marked: map[slot][]reflect.Value{}, listed: map[listing]bool{},
		lent: map[loan]reflect.Value{}, taken: map[address]bool{},
	}
	for _, v := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0),
		float32(0), 0.0, []any{}, map[string]any{},
	} {
		s.types[layout.Of(reflect.TypeOf(v))] = true
	}
	return s
}

func (s *stock) add(at slot, v reflect.Value) {
	if l := (listing{at, identity(v)}); !s.listed[l] {
		s.listed[l], s.marked[at] = true, append(s.marked[at], v)
	}
}

// typesNamed returns the types of that name that the interface can hold. Two
// packages of one name can make it more than one.
func (s *stock) typesNamed(name string, holder reflect.Type) (found []*layout.Type) {
	for {
		for t := range s.types {
			if t.String() == name && t.Implements(holder) {
				found = append(found, t)
			}
		}
		if found != nil || !s.more() {
			return found
		}
	}
}

// borrow returns one value for one label and, as far as the examples allow,
// different values for different labels, and for a func the one of the same name.
func (s *stock) borrow(at slot, t reflect.Type, label string) (v reflect.Value, ok bool) {
	if v, ok = s.lent[loan{label, t}]; ok {
		return v, true
	}
	suits := func(v reflect.Value) bool {
		if name := funcName(v); name != "" {
			return name == label
		}
		return !s.taken[identity(v)]
	}
	i := slices.IndexFunc(s.marked[at], suits)
	for i < 0 && s.more() {
		i = slices.IndexFunc(s.marked[at], suits)
	}
	if len(s.marked[at]) == 0 {
		return v, false
	}
	v = s.marked[at][max(i, 0)]
	s.lent[loan{label, t}], s.taken[identity(v)] = v, true
	return v, true
}
