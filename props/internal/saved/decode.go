package saved

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/schedkern/schedkern/props/internal/layout"
)

// Decode rebuilds in today's T a value that [Encode] wrote. A new field stays
// zero; a saved one that is gone, or cannot hold its value, is an error.
//
// Values of today's generator, example(0), example(1) and so on, are drawn only if
// they are needed: to find the type that an interface held, and to lend what was
// only marked.
func Decode[T any](data json.RawMessage, ignore []string, example func(i int) T) (T, error) {
	var v, zero T
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return zero, fmt.Errorf("the value is not JSON: %w", err)
	}
	var tree any
	reader := json.NewDecoder(bytes.NewReader(data))
	reader.UseNumber()
	if err := reader.Decode(&tree); err != nil {
		return zero, fmt.Errorf("the value is not JSON: %w", err)
	}
	d, drawn := decoder{stock: newStock(), ignore: ignore, variables: map[json.Number]reflect.Value{}}, 0
	d.more = func() bool {
		if example == nil || drawn == mostExamples {
			return false
		}
		_, _ = encode(example(drawn), ignore, d.stock) // one that cannot be saved may have less to lend
		drawn++
		return true
	}
	if err := d.decode(nil, reflect.ValueOf(&v).Elem(), layout.Of(reflect.TypeFor[T]()), tree); err != nil {
		return zero, err
	}
	if err := d.finish(); err != nil {
		return zero, err
	}
	return v, nil
}

type decoder struct {
	*stock
	ignore    []string
	variables map[json.Number]reflect.Value // by their ids

	// A link may lead to what is decoded later. So links are set at the end, and only
	// then are values copied into interfaces, maps and atomics, the innermost first.
	links, copies []func() error
}

func (d *decoder) finish() error {
	for _, step := range slices.Concat(d.links, d.copies) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func misfit(at *path, t *layout.Type, data any) error {
	var saved string
	switch data := data.(type) {
	case map[string]any:
		saved = "object"
	case []any:
		saved = fmt.Sprintf("list of %d", len(data))
	case string:
		saved = fmt.Sprintf("value %.60q", data)
	default:
		saved = fmt.Sprintf("value %.60s", fmt.Sprint(data))
	}
	return at.errorf("the saved %s does not fit the type %v", saved, t)
}

func (d *decoder) decode(at *path, dst reflect.Value, t *layout.Type, data any) error {
	dst = layout.Open(dst)
	object, _ := data.(map[string]any)
	_, explicit := object[keyTo]
	_, linkedPointer := object[keyPointer]
	switch {
	case data == nil:
		return nil
	case t.Role == layout.Atomic && !linkedPointer:
		held := reflect.New(t.Item.Type).Elem()
		err := d.decode(at, held, t.Item, data)
		d.copies = append(d.copies, func() error {
			layout.Store(dst, held)
			return nil
		})
		return err
	case object[keySet] != nil:
		return d.decodeMark(at, dst, slot{typ: t}, object[keySet])
	case object[keyRef] != nil, object[keySame] != nil:
		d.links = append(d.links, func() error { return d.link(at, dst, object) })
		return nil
	case t.Kind() == reflect.Pointer && !explicit && t.Item.Kind() != reflect.Pointer && !linkedPointer:
		return d.decodePointer(at, dst, t, data)
	case object[keyID] != nil:
		return d.decodeLinked(at, dst, t, object)
	case explicit && t.Kind() == reflect.Pointer:
		return d.decodePointer(at, dst, t, object[keyTo])
	}
	return d.decodeByType(at, dst, t, data)
}

func (d *decoder) decodeLinked(at *path, dst reflect.Value, t *layout.Type, object map[string]any) error {
	id, ok := object[keyID].(json.Number)
	if !ok || d.variables[id].IsValid() {
		return at.errorf("%q is not a number of its own", keyID)
	}
	d.variables[id] = dst
	delete(object, keyID)
	for _, key := range []string{keyValue, keyPointer} {
		if value, wrapped := object[key]; wrapped {
			return d.decode(at, dst, t, value)
		}
	}
	return d.decode(at, dst, t, object)
}

func (d *decoder) link(at *path, dst reflect.Value, object map[string]any) error {
	id, isRef := object[keyRef].(json.Number)
	if !isRef {
		id, _ = object[keySame].(json.Number)
	}
	target, ok := d.variables[id]
	if !ok {
		return at.errorf("it refers to the %q %q, which nothing has", keyID, id)
	}
	if isRef {
		target = target.Addr()
	} else if kind := target.Kind(); kind != reflect.Slice && kind != reflect.Map {
		return at.errorf("it was the same slice or map as what is now a %v", target.Type())
	}
	if !target.Type().AssignableTo(dst.Type()) {
		return at.errorf("it was shared with what is now a %v, and is a %v", target.Type(), dst.Type())
	}
	dst.Set(target)
	return nil
}

func (d *decoder) decodeMark(at *path, dst reflect.Value, from slot, label any) error {
	v, ok := d.borrow(from, dst.Type(), fmt.Sprint(label))
	if !ok {
		return at.errorf("it was set, but a func, channel, lock, logger or ignored field is not saved, "+
			"and none of %d generated values has one to take its place", mostExamples)
	}
	layout.Open(dst).Set(v)
	return nil
}

func (d *decoder) decodePointer(at *path, dst reflect.Value, t *layout.Type, data any) error {
	target := reflect.New(t.Item.Type)
	dst.Set(target)
	return d.decode(at, target.Elem(), t.Item, data)
}

func (d *decoder) decodeByType(at *path, dst reflect.Value, t *layout.Type, data any) error {
	object, isObject := data.(map[string]any)
	items, isList := data.([]any)
	text, isText := textOf(data)
	switch kind := t.Kind(); {
	case isOpaque(t), isRuntime(t):
	case t.Role == layout.SyncMap:
		return d.decodeMap(at, anyMap, data, func(key, value reflect.Value) {
			dst.Addr().Interface().(*sync.Map).Store(key.Interface(), value.Interface())
		})
	case t.Role >= layout.Textual:
		if !isText {
			break
		}
		if err := layout.SetText(dst, text); err != nil {
			return fmt.Errorf("%w: %w", misfit(at, t, data), err)
		}
		return nil
	case kind == reflect.Struct && isObject:
		return d.decodeStruct(at, dst, t, object)
	case kind == reflect.Slice && isList:
		dst.Set(reflect.MakeSlice(t.Type, len(items), len(items)))
		return d.decodeItems(at, dst, t, items)
	case kind == reflect.Array && isList && len(items) <= t.Len():
		return d.decodeItems(at, dst, t, items)
	case kind == reflect.Map:
		dst.Set(reflect.MakeMap(t.Type))
		return d.decodeMap(at, t, data, dst.SetMapIndex)
	case kind == reflect.Interface && object[keyType] != nil:
		return d.decodeInterface(at, dst, fmt.Sprint(object[keyType]), object[keyValue])
	case kind == reflect.String && isText:
		dst.SetString(text)
		return nil
	case setNumber(dst, data):
		return nil
	}
	return misfit(at, t, data)
}

func textOf(data any) (text string, ok bool) {
	if object, isObject := data.(map[string]any); isObject {
		quoted, _ := object[keyQuoted].(string)
		text, err := strconv.Unquote(quoted)
		return text, err == nil
	}
	text, ok = data.(string)
	return text, ok
}

func (d *decoder) decodeStruct(at *path, dst reflect.Value, t *layout.Type, object map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		inner, _ := object[name].(map[string]any)
		i := slices.IndexFunc(t.Fields, func(f layout.Field) bool { return f.Name == name })
		var err error
		switch label := inner[keySet]; {
		case i < 0 && label != nil: // nothing of it was saved, so nothing is lost
		case i < 0:
			err = at.field(name).errorf("the type %v no longer has this field", t)
		case label != nil && isMarked(t.Fields[i], d.ignore):
			err = d.decodeMark(at.field(name), dst.Field(t.Fields[i].Index), slot{t, name}, label)
		default:
			err = d.decode(at.field(name), dst.Field(t.Fields[i].Index), t.Fields[i].Type, object[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeItems(at *path, dst reflect.Value, t *layout.Type, items []any) error {
	for i, item := range items {
		if err := d.decode(at.index(i), dst.Index(i), t.Item, item); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeMap(at *path, t *layout.Type, data any, store func(key, value reflect.Value)) error {
	pairs, isList := data.([]any)
	object, isObject := data.(map[string]any)
	if !isList && !isObject {
		return misfit(at, t, data)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		pairs = append(pairs, []any{key, object[key]})
	}
	for i, item := range pairs {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return misfit(at, t, data)
		}
		here := at.index(i)
		if name, ok := pair[0].(string); ok {
			here = at.key(name)
		}
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Item.Type).Elem()
		if err := d.decode(here, key, layout.Of(t.Key()), pair[0]); err != nil {
			return err
		}
		if err := d.decode(here, value, t.Item, pair[1]); err != nil {
			return err
		}
		d.copies = append(d.copies, func() error {
			if !key.Comparable() {
				return here.errorf("the saved key cannot be the key of a map")
			}
			store(key, value)
			return nil
		})
	}
	return nil
}

func (d *decoder) decodeInterface(at *path, dst reflect.Value, name string, data any) error {
	types := d.typesNamed(name, dst.Type())
	switch {
	case len(types) == 0:
		return at.errorf("it held a %s, and none of %d generated values has a type of that name that is a %v", name, mostExamples, dst.Type())
	case len(types) > 1:
		return at.errorf("it held a %s, and several types have that name", name)
	}
	held := reflect.New(types[0].Type).Elem()
	err := d.decode(at, held, types[0], data)
	d.copies = append(d.copies, func() error {
		dst.Set(held)
		return nil
	})
	return err
}
