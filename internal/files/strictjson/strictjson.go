// Package strictjson reads and writes the JSON of cases. Nothing is ever read as
// a silent zero, and equal values are written as equal bytes.
//
// The JSON library is go-json-experiment, because encoding/json cannot refuse a
// repeated or differently cased key. That one serves only the kernels and props,
// whose importers must gain no dependency, and for the type json.RawMessage.
package strictjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	writeOptions = json.Deterministic(true)
	readOptions  = json.RejectUnknownMembers(true)
)

// Marshal writes v with its maps in key order and its nil lists as [].
func Marshal[T any](v T) ([]byte, error) { return json.Marshal(&v, writeOptions) }

// Append appends what [Marshal] returns, without a copy in between.
func Append[T any](dst []byte, v T) ([]byte, error) {
	buffer := bytes.NewBuffer(dst)
	err := json.MarshalWrite(buffer, &v, writeOptions)
	return buffer.Bytes(), err
}

// WriteIndented writes a document that people read too, such as the output of
// --json. It replaces bad UTF-8, which a file's name may hold.
func WriteIndented[T any](w io.Writer, v T, options ...json.Options) error {
	text, err := json.Marshal(&v, writeOptions, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.JoinOptions(options...))
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

// Unmarshal reads data, the value of the key root. It refuses an unknown,
// repeated or differently cased key, a wrong type, and null.
func Unmarshal[T any](root string, data []byte) (T, error) {
	var v T
	if err := json.Unmarshal(data, &v, readOptions); err != nil {
		return v, Explain(root, err)
	}
	if bytes.Contains(data, []byte("null")) {
		decoder := jsontext.NewDecoder(bytes.NewReader(data))
		for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
			if token.Kind() == 'n' {
				return v, fmt.Errorf("%s: null is not allowed; an empty list is []", place(root, decoder.StackPointer()))
			}
		}
	}
	return v, nil
}

// Explain rewords an error from decoding the value of the key root for someone
// who sees the JSON and not the Go types.
func Explain(root string, err error) error {
	if syntax := (*jsontext.SyntacticError)(nil); errors.As(err, &syntax) {
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("bad JSON: the line is cut off")
		case errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Errorf("%s: the key appears twice", place(root, syntax.JSONPointer))
		}
		return fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	var semantic *json.SemanticError
	ok := errors.As(err, &semantic)
	if !ok {
		return err
	}
	at := place(root, semantic.JSONPointer)
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("%s: unknown key %q", place(root, semantic.JSONPointer.Parent()), semantic.JSONPointer.LastToken())
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%s: %s does not fit in %s", at, Abridge(semantic.JSONValue), semantic.GoType.Kind())
	case errors.Is(err, strconv.ErrSyntax):
		return fmt.Errorf("%s: want %s, found %s", at, wanted(semantic.GoType), Abridge(semantic.JSONValue))
	case semantic.Err != nil:
		return fmt.Errorf("%s: %w", at, semantic.Err)
	}
	return fmt.Errorf("%s: want %s, found %s", at, wanted(semantic.GoType), found[semantic.JSONKind])
}

var found = map[jsontext.Kind]string{
	'"': "text", '0': "a number", 't': "true", 'f': "false", 'n': "null", '[': "a list", '{': "an object",
}

func wanted(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	}
	return "an integer"
}

// place writes a JSON pointer as in.jobs[2].id.
func place(root string, pointer jsontext.Pointer) string {
	path := []byte(root)
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path = fmt.Appendf(path, "[%s]", token)
		} else {
			path = fmt.Appendf(path, ".%s", token)
		}
	}
	if len(path) == 0 {
		return "the line"
	}
	return Abridge(bytes.TrimPrefix(path, []byte(".")))
}

// Abridge returns text for a message, cut short if it is long.
func Abridge(text []byte) string {
	const most = 200
	if len(text) <= most {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:most]), "") + "…"
}

// Difference says where two values of the key root that [Marshal] wrote first
// differ. It returns nil if they are equal.
func Difference(root string, got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	g, w := jsontext.NewDecoder(bytes.NewReader(got)), jsontext.NewDecoder(bytes.NewReader(want))
	for {
		gotToken, gotErr := g.ReadToken()
		wantToken, wantErr := w.ReadToken()
		if gotErr != nil || wantErr != nil {
			break
		}
		if gotToken.Kind() == wantToken.Kind() && gotToken.String() == wantToken.String() {
			continue
		}
		if g.StackPointer() == w.StackPointer() && isScalar(gotToken) && isScalar(wantToken) {
			return fmt.Errorf("%s is %s, want %s", place(root, g.StackPointer()), literal(gotToken), literal(wantToken))
		}
		break
	}
	return fmt.Errorf("%s is %s, want %s", root, Abridge(got), Abridge(want))
}

func isScalar(t jsontext.Token) bool { return !strings.ContainsRune("[]{}", rune(t.Kind())) }

func literal(t jsontext.Token) string {
	if t.Kind() == '"' {
		return strconv.Quote(t.String())
	}
	return t.String()
}

// Missing names the first key that whole has, at any depth, and given lacks.
func Missing(root string, given, whole []byte) error {
	if bytes.Equal(given, whole) {
		return nil
	}
	has := make(map[jsontext.Pointer]bool)
	for pointer := range pointers(given) {
		has[pointer] = true
	}
	for pointer := range pointers(whole) {
		if !has[pointer] {
			return fmt.Errorf("%s: the key %q is missing", place(root, pointer.Parent()), pointer.LastToken())
		}
	}
	return nil
}

// pointers yields the place of each token of valid JSON.
func pointers(data []byte) iter.Seq[jsontext.Pointer] {
	return func(yield func(jsontext.Pointer) bool) {
		decoder := jsontext.NewDecoder(bytes.NewReader(data))
		for {
			if _, err := decoder.ReadToken(); err != nil || !yield(decoder.StackPointer()) {
				return
			}
		}
	}
}
