// Package resource stands for Kubernetes' types that only their JSON form can set.
package resource

import (
	"encoding/json"
	"errors"
	"math/big"
	"strings"
)

type (
	ResourceName string
	List         map[ResourceName]Quantity
)

// A Quantity has one exported field, which says nothing of its amount.
type Quantity struct {
	thousandths string // in decimal, since there may be more than 2⁶³
	cached      string // Fill must not touch it
	Format      string
}

var suffixes = map[string]float64{
	"m": 1, "": 1e3, "k": 1e6, "M": 1e9, "e9": 1e12,
	"Ki": 1e3 * (1 << 10), "Mi": 1e3 * (1 << 20), "Gi": 1e3 * (1 << 30), "Ti": 1e3 * (1 << 40), "Ei": 1e3 * (1 << 60),
}

func (q *Quantity) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	suffix := strings.TrimLeft(text, "0123456789")
	n, ok := new(big.Int).SetString(strings.TrimSuffix(text, suffix), 10)
	if !ok || suffixes[suffix] == 0 {
		return errors.New("not a quantity")
	}
	unit, _ := big.NewFloat(suffixes[suffix]).Int(nil)
	*q = Quantity{thousandths: n.Mul(n, unit).String(), Format: "DecimalSI"}
	return nil
}

// Thousandths returns the amount.
func (q Quantity) Thousandths() *big.Int {
	n, _ := new(big.Int).SetString("0"+q.thousandths, 10)
	return n
}

func (q Quantity) Cmp(other Quantity) int { return q.Thousandths().Cmp(other.Thousandths()) }

// Valid reports whether q was parsed.
func (q Quantity) Valid() bool { return q.Format == "DecimalSI" && q.cached == "" }

// An IntOrString has exported fields that must agree.
type IntOrString struct {
	Type   int64 // 0 or 1
	IntVal int32
	StrVal string
}

func (v *IntOrString) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		v.Type = 1
		return json.Unmarshal(data, &v.StrVal)
	}
	return json.Unmarshal(data, &v.IntVal)
}
