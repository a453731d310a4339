package saved

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

// A node is an encoded value. It is written only when the whole is known, since
// that decides which nodes need an id.
type node struct {
	form      form
	text      string // the JSON of a literal, or the key of a link
	parts     []part
	zero      bool  // it is a zero value, provided that its parts are
	target    *node // of a link or pointer
	linked    bool  // a link leads to it
	id        int
	isPointer bool  // it is a pointer or an atomic, which is written as what it holds
	pointer   *node // that holds it, until it is found within another value
	done      bool  // all its parts are encoded
}

type part struct {
	key string
	*node
}

type form uint8

const (
	literal form = iota
	list
	object
	record // an object whose zero parts are left out
	pointer
	link
)

func null() *node { return &node{text: "null", zero: true} }

func stringNode(s string) *node {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // cannot fail
	return &node{text: string(bytes.TrimSpace(b.Bytes()))}
}

func tagged(key string, n *node) *node { return &node{form: object, parts: []part{{key, n}}} }

// linkTo turns n into a link.
func (n *node) linkTo(key string, target *node) {
	n.form, n.text, n.target, target.linked = link, key, target, true
}

func (n *node) isZero() bool {
	return n.zero && !n.linked && !slices.ContainsFunc(n.parts, func(p part) bool { return !p.isZero() })
}

type writer struct {
	bytes.Buffer
	ids int
}

func (w *writer) id(n *node) *node {
	if n.id == 0 {
		w.ids++
		n.id = w.ids
	}
	return &node{text: strconv.Itoa(n.id)}
}

func (w *writer) write(n *node) {
	var parts []part
	if n.linked {
		parts = append(parts, part{keyID, w.id(n)})
	}
	switch {
	case n.linked && n.form != record:
		plain, key := *n, keyValue
		if plain.linked = false; n.isPointer {
			key = keyPointer
		}
		w.writeParts("{}", append(parts, part{key, &plain}))
	case n.form == record:
		w.writeParts("{}", append(parts, slices.DeleteFunc(n.parts, part.isZero)...))
	case n.form == pointer && n.target.isAmbiguous():
		w.writeParts("{}", []part{{keyTo, n.target}})
	case n.form == pointer:
		w.write(n.target)
	case n.form == link:
		w.writeParts("{}", []part{{n.text, w.id(n.target)}})
	case n.form == object:
		w.writeParts("{}", n.parts)
	case n.form == list:
		w.writeParts("[]", n.parts)
	default:
		w.WriteString(n.text)
	}
}

// isAmbiguous reports whether a pointer to n, if written as n, could be taken for something else.
func (n *node) isAmbiguous() bool {
	return n.isPointer || n.form == link || n.text == "null" || (n.form == object && len(n.parts) == 1 && n.parts[0].key == keySet)
}

func (w *writer) writeParts(brackets string, parts []part) {
	w.WriteByte(brackets[0])
	for i, p := range parts {
		if i > 0 {
			w.WriteByte(',')
		}
		if brackets == "{}" {
			w.WriteString(stringNode(p.key).text + ":")
		}
		w.write(p.node)
	}
	w.WriteByte(brackets[1])
}
