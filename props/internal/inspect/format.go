package inspect

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

const (
	lineWidth   = 88
	smallStruct = 6 // a struct with more fields is printed without its zeros
)

// String writes v much as a Go literal, on several lines if it is long.
func (v *Value) String() string {
	p := printer{width: lineWidth, seen: map[*Value]bool{}}
	return p.print(v, true)
}

// Brief writes v on one line, without its type.
func (v *Value) Brief() string {
	p := printer{width: math.MaxInt, seen: map[*Value]bool{}}
	return p.print(v, false)
}

type printer struct {
	width int
	seen  map[*Value]bool
}

func (p *printer) print(v *Value, typed bool) string {
	switch v.form {
	case none:
		return "nil"
	case boolean:
		return strconv.FormatBool(v.bits == 1)
	case signed:
		return strconv.FormatInt(int64(v.bits), 10)
	case unsigned:
		return strconv.FormatUint(v.bits, 10)
	case float:
		return strconv.FormatFloat(math.Float64frombits(v.bits), 'g', -1, v.typ.Bits())
	case text:
		return strconv.Quote(v.text)
	case printed:
		return v.text
	case pointer:
		if p.seen[v.target] && v.target.form >= record {
			return "&(the " + typeName(v.target.typ) + " above)"
		}
		p.seen[v.target] = true
		return "&" + p.print(v.target, typed || v.boxed)
	default:
		if (typed || v.boxed) && (v.form != record || v.typ.Name() != "") {
			return typeName(v.typ) + p.printParts(v)
		}
		return p.printParts(v)
	}
}

func (p *printer) printParts(v *Value) string {
	var parts []string
	for i := range v.parts {
		switch part := &v.parts[i]; {
		case v.form == list:
			parts = append(parts, p.print(part, false))
		case v.form == table && part.typ == v.typ.Key() && part.form == pointer && v.typ.Elem().Size() == 0:
			parts = append(parts, p.print(part, false))
		case v.form == table:
			parts = append(parts, v.key(i)+": "+p.print(part, false))
		case !part.isZero() || (len(v.parts) <= smallStruct && part.form != record):
			parts = append(parts, part.label+": "+p.print(part, false))
		}
	}
	if line := strings.Join(parts, ", "); len(line) <= p.width && !strings.Contains(line, "\n") {
		return "{" + line + "}"
	}
	return "{\n  " + strings.ReplaceAll(strings.Join(parts, ",\n"), "\n", "\n  ") + ",\n}"
}

var importPath = regexp.MustCompile(`[\w.~-]+/`)

// typeName drops the import paths that reflect writes in type arguments.
func typeName(t reflect.Type) string { return importPath.ReplaceAllString(t.String(), "") }

func (v *Value) key(i int) string {
	if v.typ.Key().Kind() == reflect.String {
		return strconv.Quote(v.parts[i].label)
	}
	return v.parts[i].label
}

// step is the piece of a path that leads from v to one of its parts.
func (v *Value) step(i int) string {
	switch v.form {
	case record:
		return "." + v.parts[i].label
	case table:
		return "[" + v.key(i) + "]"
	default:
		return "[" + strconv.Itoa(i) + "]"
	}
}
