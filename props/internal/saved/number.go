package saved

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// formatNumber gives the JSON of a number or flag.
func formatNumber(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanComplex():
		return strconv.Quote(strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits()))
	case !v.CanFloat():
		return strconv.FormatBool(v.Bool())
	}
	x, format := v.Float(), byte('g')
	if x == math.Trunc(x) && math.Abs(x) < 1<<24 {
		format = 'f' // so that it still fits if the field becomes an integer
	}
	text := strconv.FormatFloat(x, format, -1, v.Type().Bits())
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return strconv.Quote(text)
	}
	return text
}

// setNumber reports whether data is a number or flag that dst can hold exactly.
func setNumber(dst reflect.Value, data any) bool {
	switch data := data.(type) {
	case bool:
		if dst.Kind() == reflect.Bool {
			dst.SetBool(data)
			return true
		}
	case string:
		if dst.CanComplex() {
			c, err := strconv.ParseComplex(data, dst.Type().Bits())
			dst.SetComplex(c)
			return err == nil
		}
		return dst.CanFloat() && (data == "NaN" || data == "+Inf" || data == "-Inf") && setFloat(dst, data)
	case json.Number:
		switch {
		case dst.CanInt():
			n, err := strconv.ParseInt(data.String(), 10, dst.Type().Bits())
			dst.SetInt(n)
			return err == nil
		case dst.CanUint():
			n, err := strconv.ParseUint(data.String(), 10, dst.Type().Bits())
			dst.SetUint(n)
			return err == nil
		}
		return dst.CanFloat() && setFloat(dst, data.String())
	}
	return false
}

func setFloat(dst reflect.Value, text string) bool {
	bits := dst.Type().Bits()
	x, err := strconv.ParseFloat(text, bits)
	if dst.SetFloat(x); err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return err == nil
	}
	if !strings.ContainsAny(text, ".eE") {
		return strconv.FormatFloat(x, 'f', 0, 64) == text // an integer may have too many digits
	}
	wide, _ := strconv.ParseFloat(text, 64)
	shortest, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, bits), 64)
	return wide == x || wide == shortest
}
