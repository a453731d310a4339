package saved

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/schedkern/schedkern/props/internal/inspect"
	"github.com/schedkern/schedkern/props/internal/layout"
)

// deepest keeps the JSON within the 10,000 levels that encoding/json reads.
const deepest = 3000

// Encode writes v as JSON, the same for equal values. Locks, loggers, funcs,
// channels and the fields named in ignore are not entered, only marked if they are set.
func Encode[T any](v T, ignore []string) (json.RawMessage, error) {
	root, err := encode(v, ignore, newStock())
	if err != nil {
		return nil, err
	}
	var w writer
	w.write(root)
	return w.Bytes(), nil
}

// encode also adds to found what could be borrowed from v.
func encode[T any](v T, ignore []string, found *stock) (*node, error) {
	if _, err := inspect.TryTake(v, ignore...); err != nil {
		return nil, err
	}
	e := encoder{ignore: ignore, found: found, nodes: map[address]*node{}, labels: map[address]string{}}
	root := e.encode(nil, reflect.ValueOf(&v).Elem(), layout.Of(reflect.TypeFor[T]()))
	return root, e.err
}

type encoder struct {
	ignore []string
	found  *stock
	nodes  map[address]*node
	labels map[address]string // of what is only marked
	depth  int
	err    error
}

// An address identifies a variable, or what a slice or map refers to.
type address struct {
	typ *layout.Type
	at  unsafe.Pointer
	n   int // one more than the length of a slice or map; 0 for a variable
}

func variable(v reflect.Value, t *layout.Type) address {
	return address{typ: t, at: v.Addr().UnsafePointer()}
}

// encode is for a variable that lies within another, to which a pointer may lead too.
func (e *encoder) encode(at *path, v reflect.Value, t *layout.Type) *node {
	v = layout.Open(v)
	n := e.nodes[variable(v, t)]
	if n != nil && n.pointer != nil && n.done {
		n.pointer.linkTo(keyRef, n)
		n.pointer = nil
		return n
	}
	n = new(node)
	e.fill(n, at, v, t)
	return n
}

func (e *encoder) fill(n *node, at *path, v reflect.Value, t *layout.Type) {
	if e.nodes[variable(v, t)] == nil && t.Size() > 0 {
		e.nodes[variable(v, t)] = n
	}
	n.isPointer = t.Kind() == reflect.Pointer || t.Role == layout.Atomic
	switch e.depth++; {
	case e.err != nil:
	case e.depth > deepest:
		e.err = at.errorf("it is nested more than %d levels deep", deepest)
	default:
		e.fillByType(n, at, v, t)
	}
	e.depth--
	n.done = true
}

// become gives n the content of other.
func (n *node) become(other *node) {
	n.form, n.text, n.parts, n.zero = other.form, other.text, other.parts, other.zero
}

func (e *encoder) fillByType(n *node, at *path, v reflect.Value, t *layout.Type) {
	switch kind := t.Kind(); {
	case isOpaque(t):
		n.become(e.mark(slot{typ: t}, v, t))
	case isRuntime(t) && !v.IsZero():
		e.err = at.errorf("a %v cannot be saved; name the field in props.Ignore", t)
	case t.Role == layout.Atomic:
		e.fillByType(n, at, layout.Load(v), t.Item)
	case t.Role == layout.SyncMap:
		e.fillMap(n, at, layout.Entries(v), anyMap)
		n.zero = len(n.parts) == 0
	case t.Role >= layout.Textual:
		n.become(stringNode(layout.Text(v)))
		n.zero = v.IsZero()
	case kind == reflect.Struct:
		e.fillStruct(n, at, v, t)
	case kind == reflect.Array:
		e.fillList(n, at, v, t)
		n.zero = true
	case kind == reflect.String:
		n.become(textNode(v.String()))
	case kind <= reflect.Complex128:
		n.text = formatNumber(v)
		n.zero = v.IsZero() && n.text != "-0"
	case v.IsNil():
		n.become(null())
	case kind == reflect.Pointer:
		e.fillPointer(n, at, v, t)
	case kind == reflect.Interface:
		e.fillInterface(n, at, v, t)
	case e.isRepeat(n, v, t):
	case kind == reflect.Slice:
		e.fillList(n, at, v, t)
	default:
		e.fillMap(n, at, v, t)
	}
}

var anyMap = layout.Of(reflect.TypeFor[map[any]any]())

func textNode(s string) *node {
	if !utf8.ValidString(s) {
		return tagged(keyQuoted, stringNode(strconv.Quote(s)))
	}
	n := stringNode(s)
	n.zero = s == ""
	return n
}

// mark stands for a value that is not entered.
func (e *encoder) mark(s slot, v reflect.Value, t *layout.Type) *node {
	if v.IsZero() || t.Role == layout.Cache {
		return null()
	}
	v = layout.Open(v)
	e.found.add(s, v)
	if name := funcName(v); name != "" {
		return tagged(keySet, stringNode(name))
	}
	id := identity(v)
	if e.labels[id] == "" {
		e.labels[id] = strconv.Itoa(len(e.labels) + 1)
	}
	return tagged(keySet, stringNode(e.labels[id]))
}

// identity is the same for two pointers, slices, maps or channels that refer to one thing.
func identity(v reflect.Value) address {
	held := v
	if v.Kind() == reflect.Interface {
		held = v.Elem()
	}
	switch held.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return address{at: held.UnsafePointer()}
	}
	return variable(v, layout.Of(v.Type()))
}

func funcName(v reflect.Value) string {
	if v.Kind() != reflect.Func {
		return ""
	}
	return runtime.FuncForPC(v.Pointer()).Name()
}

func (e *encoder) fillStruct(n *node, at *path, v reflect.Value, t *layout.Type) {
	n.form, n.zero = record, true
	for _, f := range t.Fields {
		if field := v.Field(f.Index); isMarked(f, e.ignore) {
			n.parts = append(n.parts, part{f.Name, e.mark(slot{t, f.Name}, field, f.Type)})
		} else {
			n.parts = append(n.parts, part{f.Name, e.encode(at.field(f.Name), field, f.Type)})
		}
	}
}

func (e *encoder) fillPointer(n *node, at *path, v reflect.Value, t *layout.Type) {
	if known := e.nodes[variable(v.Elem(), t.Item)]; known != nil {
		n.linkTo(keyRef, known)
		return
	}
	n.form, n.target = pointer, &node{pointer: n}
	e.fill(n.target, at, v.Elem(), t.Item)
}

func (e *encoder) fillInterface(n *node, at *path, v reflect.Value, t *layout.Type) {
	held := layout.Of(v.Elem().Type())
	if isOpaque(held) {
		n.become(e.mark(slot{typ: t}, v, t))
		return
	}
	e.found.types[held] = true
	n.form, n.parts = object, []part{{keyType, stringNode(held.String())}, {keyValue, e.encode(at, v.Elem(), held)}}
}

// isRepeat makes n a link, if the slice or map v has been encoded before.
func (e *encoder) isRepeat(n *node, v reflect.Value, t *layout.Type) bool {
	if v.Len() == 0 && v.Kind() == reflect.Slice {
		return false
	}
	to := address{t, v.UnsafePointer(), v.Len() + 1}
	if known := e.nodes[to]; known != nil {
		n.linkTo(keySame, known)
		return true
	}
	e.nodes[to] = n
	return false
}

func (e *encoder) fillList(n *node, at *path, v reflect.Value, t *layout.Type) {
	n.form = list
	for i := range v.Len() {
		n.parts = append(n.parts, part{node: e.encode(at.index(i), v.Index(i), t.Item)})
	}
}

func (e *encoder) fillMap(n *node, at *path, v reflect.Value, t *layout.Type) {
	entries := e.entriesOf(v)
	needsPairs := func(e entry) bool { return !utf8.ValidString(e.label) || strings.HasPrefix(e.label, "$") }
	if n.form = object; t.Key().Kind() != reflect.String || slices.ContainsFunc(entries, needsPairs) {
		n.form = list
	}
	for i, entry := range entries {
		if n.form == object {
			n.parts = append(n.parts, part{entry.label, e.encode(at.key(entry.label), entry.value, t.Item)})
			continue
		}
		pair := []part{{node: e.encode(at.index(i), entry.key, layout.Of(t.Key()))}, {node: e.encode(at.index(i), entry.value, t.Item)}}
		n.parts = append(n.parts, part{node: &node{form: list, parts: pair}})
	}
}

type entry struct {
	label      string
	key, value reflect.Value
}

// entriesOf puts a map in an order that does not depend on addresses.
func (e *encoder) entriesOf(m reflect.Value) (entries []entry) {
	for key, value := range m.Seq2() {
		label := key.String()
		if key.Kind() != reflect.String {
			label = fmt.Sprintln(e.print(key), e.print(value))
		}
		entries = append(entries, entry{label, key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.label, b.label) })
	return entries
}

func (e *encoder) print(v reflect.Value) string {
	const lines = 1000
	snapshot, err := inspect.TryTake(v.Interface(), e.ignore...)
	if err != nil { // deep within a key, which a snapshot of the map does not enter
		e.err = err
		return ""
	}
	return snapshot.Lines(lines)
}
