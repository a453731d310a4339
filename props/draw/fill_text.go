package draw

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// This file fills the types that parse themselves. It learns which kinds of text a
// type accepts by trying a sample of each.

type textForm struct {
	sample string
	draw   func(*filler) string
}

// plainText is accepted only by a type that takes any text. The forms after it
// would tell such a type nothing new.
const plainText = "a/b"

var textForms = []textForm{
	{"7", func(f *filler) string { return fmt.Sprint(f.intIn(math.MinInt32, math.MaxInt32)) }},
	{"25%", func(f *filler) string { return fmt.Sprint(f.Int(0, 100), "%") }},
	{plainText, (*filler).Name},
	{"9007199254740993", func(f *filler) string { return fmt.Sprint(f.Int64(f.lo, f.hi)) }},
	{"100000000000000000000001", (*filler).hugeInteger},
	{"1.5", func(f *filler) string { return strconv.FormatFloat(f.Float(float64(f.lo), float64(f.hi)), 'f', -1, 64) }},
	{"1500m", func(f *filler) string { return fmt.Sprint(f.intIn(0, 1<<20), "m") }},
	{"2Gi", func(f *filler) string { return fmt.Sprint(f.intIn(0, 1<<20), "Gi") }},
	{"1m30s", func(f *filler) string { return f.duration().String() }},
	{"2020-01-02T03:04:05Z", func(f *filler) string { return f.time().Format(time.RFC3339) }},
	{"2020-01-02", func(f *filler) string { return f.time().Format(time.DateOnly) }},
	{"true", func(f *filler) string { return strconv.FormatBool(f.Bool()) }},
	numbered("1.%d.%d"), numbered("v1.%d.%d"), numbered("%d-2%02d"),
	numbered("10.0.%d.%d"), numbered("10.%d.%d.0/24"), numbered("10.0.0.%d:80%02d"),
	numbered("https://example.com/%d/%d"), numbered("00000000-0000-4000-8000-00000000%02d%02d"),
}

// numbered is the form of a text with two numbers below 100 in it.
func numbered(format string) textForm {
	return textForm{fmt.Sprintf(format, 1, 2), func(f *filler) string { return fmt.Sprintf(format, f.Int(0, 99), f.Int(0, 99)) }}
}

// hugeInteger goes beyond 64 bits, unless [Within] forbids it.
func (f *filler) hugeInteger() string {
	n := f.Int64(f.lo, f.hi)
	if n <= 0 || f.hi < math.MaxInt64 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%d%019d", n, f.Int64(0, math.MaxInt64))
}

var (
	textUnmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()
	jsonUnmarshaler = reflect.TypeFor[json.Unmarshaler]()
)

// A parser sets v from a text.
type parser func(v reflect.Value, text string) error

func parseText(v reflect.Value, text string) error {
	return v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
}

func parseJSON(v reflect.Value, text string) error {
	return v.Addr().Interface().(json.Unmarshaler).UnmarshalJSON([]byte(text))
}

func parseJSONString(v reflect.Value, text string) error {
	quoted, err := json.Marshal(text)
	if err != nil {
		return err
	}
	return parseJSON(v, string(quoted))
}

// set leaves v zero if the type refuses the text, whether by an error or a panic.
func (parse parser) set(v reflect.Value, text string) {
	accepted := false
	defer func() {
		if _ = recover(); !accepted {
			v.SetZero()
		}
	}()
	accepted = parse(v, text) == nil
}

func (parse parser) value(t reflect.Type, text string) reflect.Value {
	v := reflect.New(t).Elem()
	parse.set(v, text)
	return v
}

// parserOf returns the way in which t accepts the sample, or nil.
func parserOf(t reflect.Type, sample string) parser {
	var ways []parser
	if reflect.PointerTo(t).Implements(textUnmarshaler) {
		ways = append(ways, parseText)
	}
	if reflect.PointerTo(t).Implements(jsonUnmarshaler) {
		if json.Valid([]byte(sample)) {
			ways = append(ways, parseJSON)
		}
		ways = append(ways, parseJSONString)
	}
	for _, parse := range ways {
		if !parse.value(t, sample).IsZero() {
			return parse
		}
	}
	return nil
}

// textRecipe returns nil unless t parses itself, and its text is more than a
// shorthand for some of the fields, which could otherwise be filled one by one.
func textRecipe(t reflect.Type, fields ...filledField) *recipe {
	if slices.ContainsFunc(fields, parsesForItsStruct) {
		return nil
	}
	if isQuantity(t) {
		parse := parserOf(t, "1500m")
		r := leaf(func(f *filler, v reflect.Value) { parse.set(v, f.quantity()) })
		r.resources = 1
		return r
	}
	var ways []func(*filler, reflect.Value)
	unset, takesAnyText := slices.Clone(fields), false
	for _, form := range textForms {
		parse := parserOf(t, form.sample)
		if parse == nil {
			continue
		}
		ways = append(ways, func(f *filler, v reflect.Value) { parse.set(v, form.draw(f)) })
		sample := parse.value(t, form.sample)
		unset = slices.DeleteFunc(unset, func(field filledField) bool { return !field.of(sample).IsZero() })
		if takesAnyText = form.sample == plainText; takesAnyText {
			break
		}
	}
	if !takesAnyText {
		// What a type that checks its text keeps to itself is its own business.
		unset = slices.DeleteFunc(unset, func(field filledField) bool { return !field.IsExported() })
	}
	if len(ways) == 0 || len(unset) > 0 {
		return nil
	}
	return leaf(func(f *filler, v reflect.Value) {
		defer f.bias().Leave(f.bias().Enter())
		OneOf(f.Source, ways...)(f, v)
	})
}

// parsesForItsStruct reports whether a field is embedded, and lends its struct a
// method that sets this field alone. metav1.Time is such a struct.
func parsesForItsStruct(field filledField) bool {
	t := field.Type
	if t.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	return field.Anonymous && (t.Implements(textUnmarshaler) || t.Implements(jsonUnmarshaler))
}
