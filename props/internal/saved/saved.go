// Package saved writes a value of any type as JSON, and rebuilds it after the type
// has changed.
//
// A struct is an object of its fields that are not zero, unexported ones too. A
// slice or array is a list. A map is an object, or a list of [key, value] pairs if
// its keys are not all plain strings. Nil is null, and a pointer is its target.
// NaN, infinities, complex and big numbers, times and quantities are strings. The
// rest is said with keys that begin with a dollar sign:
//
//	{"$type": "int64", "$value": 3}  what an interface holds
//	{"$id": 1, "$value": ...}        a value that is referred to; a struct has "$id" among its fields
//	{"$id": 1, "$pointer": ...}      the same, where that value is itself a pointer or an atomic
//	{"$ref": 1}                      a pointer to that value
//	{"$same": 1}                     the same slice or map as that value
//	{"$to": ...}                     a pointer whose target alone would be ambiguous, such as null
//	{"$quoted": "\"a\\xff\""}        a string that is not UTF-8, as Go quotes it
//	{"$set": "1"}                    something set but not entered; equal labels mean the same thing
//
// The spare capacity of slices is not kept, and slices that overlap only in part
// become independent.
package saved

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props/internal/layout"
)

const (
	keyType    = "$type"
	keyValue   = "$value"
	keyPointer = "$pointer"
	keyID      = "$id"
	keyRef     = "$ref"
	keySame    = "$same"
	keyTo      = "$to"
	keyQuoted  = "$quoted"
	keySet     = "$set"
)

// A path leads from the whole value, which is nil, to a part.
type path struct {
	parent *path
	step   string
}

func (p *path) field(name string) *path { return &path{p, "." + name} }

func (p *path) index(i int) *path { return &path{p, fmt.Sprintf("[%d]", i)} }

func (p *path) key(key string) *path { return &path{p, fmt.Sprintf("[%q]", key)} }

func (p *path) errorf(format string, args ...any) error {
	const longest = 200
	text := ""
	for ; p != nil && len(text) < longest; p = p.parent {
		text = p.step + text
	}
	if text = strings.TrimPrefix(text, "."); p != nil {
		text = "..." + text
	}
	return fmt.Errorf("%s: %w", cmp.Or(text, "the value"), fmt.Errorf(format, args...))
}

// A slot is where something that is only marked may be borrowed from: the same
// field of the same struct type or, outside a field, anything of the same type.
type slot struct {
	typ   *layout.Type
	field string
}

// isOpaque reports whether values of type t are only marked, in whatever field.
func isOpaque(t *layout.Type) bool {
	kind := t.Kind()
	return t.Stateless() || kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer
}

func isMarked(f layout.Field, ignore []string) bool {
	return isOpaque(f.Type) || slices.Contains(ignore, f.Name)
}

// isRuntime reports whether t has a meaning only at the address that the runtime gave it.
func isRuntime(t *layout.Type) bool {
	switch t.PkgPath() {
	case "reflect", "internal/abi", "runtime", "unique", "weak":
		return t.Kind() == reflect.Struct
	}
	return false
}
