package inspect

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props/internal/layout"
)

var anyMap = layout.Of(reflect.TypeFor[map[any]any]())

// walkSyncMap walks a copy, which goes by the address of the original.
func (w *walker) walkSyncMap(dst *Value, v reflect.Value, t *layout.Type) {
	dst.typ = anyMap
	w.walkEntries(dst, layout.Entries(v), reference{typ: t, at: v.Addr().UnsafePointer()})
}

func (w *walker) walkMap(dst *Value, v reflect.Value, t *layout.Type) {
	if w.shallow {
		return
	}
	dst.bits = uint64(v.Pointer())
	w.walkEntries(dst, v, reference{typ: t, at: v.UnsafePointer()})
}

// walkEntries goes through a map in the order of its labels.
func (w *walker) walkEntries(dst *Value, v reflect.Value, to reference) {
	n := v.Len()
	if dst.form = table; n == 0 {
		return
	}
	fresh := w.enter(dst, to, 2*n)
	if dst.form != cut {
		dst.parts = dst.parts[:n]
	}
	if !fresh {
		return
	}
	entries, t := w.entriesOf(layout.Open(v)), dst.typ.Item
	if isSetOfPointers(dst.typ) {
		t = layout.Of(dst.typ.Key())
	}
	tied := false
	for i, e := range entries {
		dst.keys()[i].text = e.label
		w.walk(&dst.parts[i], e.value, t)
		tied = tied || (i > 0 && e.label == entries[i-1].label)
	}
	if tied {
		w.tied = append(w.tied, *dst)
	}
}

// isSetOfPointers is for maps whose keys are walked in place of their values,
// since the members of such a set are part of the state.
func isSetOfPointers(t *layout.Type) bool {
	return t.Item.Size() == 0 && t.Key().Kind() == reflect.Pointer
}

type entry struct {
	label string
	value reflect.Value
}

func (w *walker) entriesOf(m reflect.Value) []entry {
	entries, t := make([]entry, 0, m.Len()), layout.Of(m.Type())
	key := reflect.New(t.Key()).Elem()
	for it := m.MapRange(); it.Next(); {
		key.SetIterKey(it)
		var value reflect.Value
		if isSetOfPointers(t) {
			value = it.Key()
		} else {
			value = reflect.New(t.Item.Type).Elem()
			value.SetIterValue(it)
		}
		entries = append(entries, entry{w.labelOf(key), value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.label, b.label) })
	return entries
}

// labelOf names a map's entry. It looks only a little way into a key that is a
// pointer, which may well lead back to the map.
func (w *walker) labelOf(key reflect.Value) string {
	if key.Kind() == reflect.String {
		return key.String()
	}
	within := walker{ignore: w.ignore, v1: w.v1, shallow: true, left: w.left}
	p := printer{v1: w.v1, zeros: true, whole: true}
	label := p.outline(within.take(key), false).line(math.MaxInt)
	w.left = within.left
	return label
}

// breakTies orders the entries of equal labels, such as pointers to equal keys, by their values.
func (w *walker) breakTies(m *Value) {
	type ranked struct {
		rank  string
		value Value
	}
	keys := m.keys()
	for start, end := 0, 0; start < len(keys) && w.left >= 0; start = end {
		for end < len(keys) && keys[end].text == keys[start].text {
			end++
		}
		if end-start == 1 {
			continue
		}
		var run []ranked
		for _, value := range m.parts[start:end] {
			// The order that is being settled must have no say in it.
			p := printer{v1: w.v1, zeros: true, whole: true, seen: map[showing]bool{{parts: &m.parts[0]}: true}}
			run = append(run, ranked{p.outline(&value, false).line(math.MaxInt), value})
		}
		slices.SortFunc(run, func(a, b ranked) int { return strings.Compare(a.rank, b.rank) })
		for i, r := range run {
			m.parts[start+i] = r.value
		}
	}
}
