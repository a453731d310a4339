package inspect

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/schedkern/schedkern/props/internal/layout"
)

const (
	mostLines     = 40
	briefWidth    = 240
	longestString = 120
	smallStruct   = 6 // a struct with more fields is printed without its zeros
)

// String writes v much as a Go literal, in at most 40 lines.
func (v *Value) String() string { return v.Lines(mostLines) }

// Lines writes v in at most the given number of lines, and counts what it leaves
// out. Ignored fields are not shown, and zeros only in a value of small structs
// that has room for them.
func (v *Value) Lines(most int) string {
	o := (&printer{zeros: true}).outline(v, true)
	if o.height > most {
		o = new(printer).outline(v, true)
	}
	return o.lines(most)
}

// Brief writes v on one line of limited length, without its type.
func (v *Value) Brief() string {
	o := (&printer{zeros: true}).outline(v, false)
	if o.width > briefWidth {
		o = new(printer).outline(v, false)
	}
	return o.line(briefWidth)
}

func (v *Value) briefWithType() string {
	boxed := *v
	boxed.boxed = v.typ.Kind() != reflect.Interface
	if boxed.boxed && v.form < record {
		boxed.boxed = false
		return conversion(v.typ, boxed.Brief())
	}
	return boxed.Brief()
}

// A printer decides what is shown of a value. An [outline] then fits it on lines.
type printer struct {
	v1    bool // see PrintV1
	zeros bool // small structs are shown with their zeros
	whole bool // long strings are not cut

	seen     map[showing]bool
	pointers int // how many have been followed
}

// A showing identifies parts that were printed. Version 1 ends a cycle only at a
// pointer, so there a slice or map counts as new after each further pointer.
type showing struct {
	parts    *Value
	pointers int
}

func (p *printer) outline(v *Value, typed bool) *outline {
	if v.form < record {
		return leaf(p.scalar(v))
	}
	typed = typed || v.boxed
	if p.seen == nil {
		p.seen = map[showing]bool{}
	}
	if v.form == pointer {
		target := &v.parts[0]
		if target.form >= record {
			if p.seen[showing{parts: target}] {
				return leaf("&(the " + typeName(target.typ) + " above)")
			}
			p.seen[showing{parts: target}] = true
			p.pointers++
		}
		return p.outline(target, typed).after("&")
	}
	var at showing
	if !v.isInline() && len(v.parts) > 0 {
		if at.parts = &v.parts[0]; p.v1 {
			at.pointers = p.pointers
		}
		if p.seen[at] {
			return leaf("(the " + typeName(v.typ) + " above)")
		}
		p.seen[at] = true
	}
	o := braced(p.parts(v))
	if p.v1 || o.height == 1 {
		delete(p.seen, at) // a short slice or map is clearer written out again
	}
	if typed && (v.form != record || v.typ.Name() != "") {
		return o.after(typeName(v.typ))
	}
	return o
}

func (p *printer) parts(v *Value) (parts []*outline) {
	if v.form == record {
		return p.fields(v)
	}
	for i := range v.parts {
		part := p.outline(&v.parts[i], false)
		if v.form == table && (!isSetOfPointers(v.typ) || v.parts[i].form != pointer) {
			part.after(p.key(v, i) + ": ")
		}
		parts = append(parts, part)
	}
	return parts
}

func (p *printer) fields(v *Value) (parts []*outline) {
	count := 0
	for i := range v.parts {
		if v.parts[i].form != ignored {
			count++
		}
	}
	zeros := p.zeros && count <= smallStruct
	if !p.v1 {
		defer func(outer bool) { p.zeros = outer }(p.zeros)
		p.zeros = zeros
	}
	for i := range v.parts {
		part := &v.parts[i]
		if !p.isBlank(part) || (zeros && p.showsZero(part)) {
			parts = append(parts, p.outline(part, false).after(v.typ.Fields[i].Name+": "))
		}
	}
	return parts
}

// isBlank is isZero, except that an interface that holds a zero is not nil.
func (p *printer) isBlank(v *Value) bool {
	switch {
	case v.boxed && !p.v1:
		return false
	case v.isInline():
		return !slices.ContainsFunc(v.parts, func(part Value) bool { return !p.isBlank(&part) })
	}
	return v.isZero()
}

func (p *printer) showsZero(v *Value) bool {
	if v.form == record || v.form == ignored {
		return false
	}
	return p.v1 || (!v.hidden && v.typ.Kind() != reflect.Func && v.typ.Kind() != reflect.Chan)
}

func (p *printer) scalar(v *Value) string {
	var s string
	switch v.form {
	case boolean:
		s = strconv.FormatBool(v.bits == 1)
	case signed:
		s = strconv.FormatInt(int64(v.bits), 10)
	case unsigned:
		s = strconv.FormatUint(v.bits, 10)
	case float:
		s = strconv.FormatFloat(math.Float64frombits(v.bits), 'g', -1, v.typ.Bits())
	case text:
		s = p.quote(v.text)
	case printed:
		if s = v.text; s == "" {
			s = zeroText(v.typ)
		}
	case quantity:
		s = withSuffix(v.text, v.binary)
	default:
		if s = "nil"; v.hidden && !p.v1 {
			s = "(set)"
		}
	}
	if v.boxed && !p.v1 && v.form != printed && !slices.Contains([]string{"int", "string", "bool"}, v.typ.String()) {
		return conversion(v.typ, s)
	}
	return s
}

func conversion(t *layout.Type, value string) string {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Func {
		return "(" + typeName(t) + ")(" + value + ")"
	}
	return typeName(t) + "(" + value + ")"
}

func (p *printer) quote(s string) string {
	if p.v1 || p.whole {
		return strconv.Quote(s)
	}
	return quote(s)
}

func quote(s string) string {
	if len(s) <= longestString {
		return strconv.Quote(s)
	}
	return fmt.Sprintf("%q... %d more bytes", s[:longestString], len(s)-longestString)
}

func (p *printer) key(v *Value, i int) string {
	label := v.keys()[i].text
	switch {
	case v.typ.Key().Kind() == reflect.String:
		return p.quote(label)
	case len(label) > briefWidth && !p.v1 && !p.whole:
		return strings.ToValidUTF8(label[:briefWidth], "") + "..."
	}
	return label
}

var zeroTexts sync.Map // *layout.Type to string

// zeroText is how the zero value of a printed type prints.
func zeroText(t *layout.Type) string {
	if t.Kind() != reflect.Struct {
		return fmt.Sprint(0i)
	}
	known, ok := zeroTexts.Load(t)
	if !ok {
		known = layout.Print(reflect.Zero(t.Type))
		zeroTexts.Store(t, known)
	}
	return known.(string)
}

// withSuffix writes a [layout.Amount] as Kubernetes would: 1500m, 2Gi.
func withSuffix(amount string, binary bool) string {
	if amount == "" {
		return "0"
	}
	digits, exponent, _ := strings.Cut(amount, "e")
	power, _ := strconv.Atoi(exponent)
	if power < -9 || power > 20 {
		return amount
	}
	if binary && power >= 0 {
		n, _ := new(big.Int).SetString(digits+strings.Repeat("0", power), 10)
		scale := min(n.TrailingZeroBits()/10, 6)
		return n.Rsh(n, 10*scale).String() + []string{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}[scale]
	}
	return digits + strings.Repeat("0", (power+9)%3) + []string{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"}[(power+9)/3]
}

var importPath = regexp.MustCompile(`[\w.~-]+/`)

// typeName drops the import paths that reflect writes in type arguments.
func typeName(t *layout.Type) string { return importPath.ReplaceAllString(t.String(), "") }

// A trail is a path, which is collected from its end.
type trail []string

// add puts in front the step from v to one of its parts.
func (t *trail) add(v *Value, part int) {
	switch v.form {
	case record:
		*t = append(*t, "."+v.typ.Fields[part].Name)
	case table:
		*t = append(*t, "["+new(printer).key(v, part)+"]")
	case list:
		*t = append(*t, "["+strconv.Itoa(part)+"]")
	}
}

func (t trail) String() string {
	const ends = 12
	steps := slices.Clone(t)
	slices.Reverse(steps)
	if more := len(steps) - 2*ends; more > 1 {
		steps = slices.Replace(steps, ends, ends+more, fmt.Sprintf(".(%d more steps)", more))
	}
	return strings.Join(steps, "")
}
