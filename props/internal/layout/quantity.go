package layout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// A quantity is Kubernetes' resource.Quantity, which is known by its methods so
// that it need not be imported.
type quantity interface {
	AsCanonicalBytes(out []byte) (digits []byte, exponent int32)
	fmt.Stringer
	json.Unmarshaler
}

func isQuantity(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.Name() != "Quantity" {
		return false
	}
	_, embedsOne := t.FieldByName("Quantity")
	return !embedsOne && reflect.PointerTo(t).Implements(reflect.TypeFor[quantity]())
}

// Amount returns the value of a [Quantity] as digits and a power of ten, such as
// 15e-1. Equal amounts give equal text, and zero gives none.
func Amount(v reflect.Value) string {
	all, exponent := pointerTo(v).(quantity).AsCanonicalBytes(make([]byte, 0, 24))
	digits := bytes.TrimRight(all, "0")
	if len(digits) == 0 {
		return ""
	}
	power := int64(exponent) + int64(len(all)-len(digits))
	return string(strconv.AppendInt(append(digits, 'e'), power, 10))
}

// IsBinary reports whether a [Quantity] is written with suffixes such as Gi.
func IsBinary(v reflect.Value, t *Type) bool {
	for _, f := range t.Fields {
		if f.Name == "Format" {
			return v.Field(f.Index).String() == "BinarySI"
		}
	}
	return false
}

// asDecimal follows a quantity that keeps its digits behind a pointer, which is
// what tells a shallow copy from a deep one.
const asDecimal = " as inf.Dec"

func quantityText(v reflect.Value) string {
	text := Print(v)
	parsed := reflect.New(v.Type()).Elem()
	if setQuantity(parsed, text) != nil || Amount(parsed) != Amount(v) {
		text = Amount(v) // String drops a suffix beyond E
	}
	if Digits(v) != 0 {
		text += asDecimal
	}
	return text
}

// Parsing a quantity takes time in proportion to its power of ten.
var hugePower = regexp.MustCompile(`[eE][-+]?\d{5}`)

func setQuantity(v reflect.Value, text string) error {
	text, decimal := strings.CutSuffix(text, asDecimal)
	if hugePower.MatchString(text) {
		return errors.New("the exponent is too large")
	}
	if err := pointerTo(v).(quantity).UnmarshalJSON([]byte(strconv.Quote(text))); err != nil {
		return err
	}
	if toDec := Open(v).Addr().MethodByName("ToDec"); decimal && toDec.IsValid() {
		toDec.Call(nil)
	}
	return nil
}
