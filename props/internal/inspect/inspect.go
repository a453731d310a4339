// Package inspect takes snapshots of values of any type, to compare and print
// them. Unlike a comparison of live values, a snapshot still shows what a value
// was after a function has changed it.
package inspect

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/props/internal/layout"
)

// A Value is a snapshot of a Go value and of all that it points to, unexported
// fields included.
type Value struct {
	form   form
	boxed  bool // it was held by an interface, so its type is part of it
	hidden bool // its form is none, but it is set: a func, a channel, or a logger in an interface
	binary bool // it is a quantity that is written with suffixes such as Gi
	shared bool // it is the first of parts that several values have, as on every cycle
	typ    *layout.Type
	text   string
	bits   uint64  // of a number or flag; from the form printed on, see memory
	parts  []Value // fields, items, a map's values, or the one target of a pointer
}

type form uint8

const (
	none    form = iota // nil, or something with no state to compare
	ignored             // a field that was not entered
	cut                 // as many parts as bits says, which were beyond the budget
	boolean
	signed
	unsigned
	float
	text
	printed  // known only by how it prints; the text of a zero is empty
	quantity // the text is a [layout.Amount]
	record
	list
	table
	pointer
)

// memory identifies what v refers to and could write to, or is 0.
func (v *Value) memory() uint64 {
	if v.form < printed {
		return 0
	}
	return v.bits
}

// keys has a label for each entry of a map. They are stored behind its parts,
// since a field for them would make every Value larger.
func (v *Value) keys() []Value { return v.parts[len(v.parts):cap(v.parts)] }

// nameOf is the field, key or index of one of v's parts, given v's own name.
func (v *Value) nameOf(part int, own string) string {
	switch v.form {
	case record:
		return v.typ.Fields[part].Name
	case table:
		return v.keys()[part].text
	case list:
		return strconv.Itoa(part)
	}
	return own
}

// isShared reports whether v's parts can also be reached in another way.
func (v *Value) isShared() bool { return len(v.parts) > 0 && v.parts[0].shared }

// isAmount reports whether v is a number, a quantity or a flag.
func (v *Value) isAmount() bool {
	return (v.form >= boolean && v.form <= float) || v.form == quantity || (v.form == printed && v.typ.Role != layout.Textual)
}

// IsZero reports whether v is a zero value, or points to one.
func (v *Value) IsZero() bool {
	return v.isZero() || (v.form == pointer && v.parts[0].isZero())
}

// isZero reports whether v is a zero value, or an empty list or map.
func (v *Value) isZero() bool {
	if v.isInline() {
		return !slices.ContainsFunc(v.parts, func(part Value) bool { return !part.isZero() })
	}
	return (v.bits == 0 || v.form >= printed) && v.text == "" && len(v.parts) == 0
}

// isInline reports whether v is a struct or an array, whose parts are always there.
func (v *Value) isInline() bool {
	return v.form == record || (v.form == list && v.typ.Kind() == reflect.Array)
}
