package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const wantObjects = "want Kubernetes objects, as `kubectl get -o json` or `-o yaml` writes them"

// readJSON reads objects and lists. It holds one item of a list at a time.
func (o *objects) readJSON(r io.Reader) error {
	for d := jsontext.NewDecoder(r, decoding); ; {
		var err error
		switch d.PeekKind() {
		case '{':
			err = o.readObject(d)
		case '[': // what jq .items leaves
			err = o.readItems(d, func(jsontext.Value) error { return errNoKind })
		default:
			if _, err = d.ReadValue(); errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				err = errors.New("this is plain text, such as kubectl's table output; " + wantObjects)
			}
		}
		if err != nil {
			return err
		}
	}
}

// kubectl writes a list's kind last, so a YAML list that is cut off has none.
var errNoKind = errors.New("an object has no kind, so the file is cut off or of another sort; " + wantObjects)

// readObject reads an object that may turn out to be a list.
func (o *objects) readObject(d *jsontext.Decoder) error {
	fields := map[string]jsontext.Value{} // all but the items
	var kindless []jsontext.Value         // a server's PodList leaves out its items' kind
	hasItems := false
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var key jsontext.Token
		if key, err = d.ReadToken(); err != nil {
			break
		}
		if name := key.String(); name == "items" && d.PeekKind() == '[' {
			hasItems = true
			err = o.readItems(d, func(item jsontext.Value) error {
				kindless = append(kindless, item.Clone())
				return nil
			})
		} else {
			var value jsontext.Value
			value, err = d.ReadValue()
			fields[name] = value.Clone()
		}
	}
	if err != nil {
		return err
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	object, err := json.Marshal(fields, decoding, json.Deterministic(true))
	if err != nil {
		return err
	}
	t := typeOf(object)
	itemKind, isList := strings.CutSuffix(t.Kind, "List")
	switch {
	case t.Kind == "", hasItems && !isList, t.Kind == "List" && len(kindless) > 0:
		return errNoKind
	case !isList:
		return o.add(kindOf(t), decoderOf(object))
	}
	t.Kind = itemKind
	for _, item := range kindless {
		if err := o.add(kindOf(t), decoderOf(item)); err != nil {
			return err
		}
	}
	var list struct {
		Metadata metav1.ListMeta `json:"metadata"`
	}
	if json.Unmarshal(object, &list, decoding) == nil && list.Metadata.Continue != "" {
		return errors.New("this is one page of a longer list; " + wantObjects)
	}
	return nil
}

func (o *objects) readItems(d *jsontext.Decoder, kindless func(jsontext.Value) error) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != ']' {
		if err := o.readItem(d, kindless); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (o *objects) readItem(d *jsontext.Decoder, kindless func(jsontext.Value) error) error {
	// The type usually comes first, which saves a pass over the item.
	if t := typeOf(bytes.TrimLeft(d.UnreadBuffer(), ", \t\r\n")); t.APIVersion != "" && kindOf(t) != nil {
		return o.add(kindOf(t), d)
	}
	item, err := d.ReadValue()
	switch t := typeOf(item); {
	case err != nil:
		return err
	case t.Kind == "":
		return kindless(item)
	case strings.HasSuffix(t.Kind, "List"):
		return o.readJSON(bytes.NewReader(item))
	default:
		return o.add(kindOf(t), decoderOf(item))
	}
}

func decoderOf(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), decoding)
}

// typeOf returns as much of an object's type as the start of its JSON tells.
func typeOf(start []byte) (t metav1.TypeMeta) {
	d := decoderOf(start)
	token, err := d.ReadToken()
	if err != nil || token.Kind() != '{' {
		return t
	}
	for err == nil && (t.Kind == "" || t.APIVersion == "") && d.PeekKind() == '"' {
		switch token, err = d.ReadToken(); {
		case err != nil:
		case token.String() == "kind":
			err = json.UnmarshalDecode(d, &t.Kind)
		case token.String() == "apiVersion":
			err = json.UnmarshalDecode(d, &t.APIVersion)
		default:
			err = d.SkipValue()
		}
	}
	return t
}

// add reads the next object of d, or passes over it if its kind is nil.
func (o *objects) add(kind *Kind, d *jsontext.Decoder) error {
	if kind == nil {
		return d.SkipValue()
	}
	o.known[kind] = true
	if err := kind.add(o, d); err != nil {
		return fmt.Errorf("%s %w", kind.name, err)
	}
	return nil
}
