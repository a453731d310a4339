// Package layouttest stands in for Kubernetes in tests, which may not import it.
package layouttest

import (
	"fmt"
	"strconv"
	"strings"
)

// A Quantity has the methods and the caches of a resource.Quantity.
type Quantity struct {
	digits   int64
	exponent int32
	decimal  *int64 // stands for the inf.Dec
	text     string
	Format   string
}

// NewQuantity returns digits times ten to the exponent.
func NewQuantity(digits int64, exponent int32) Quantity {
	return Quantity{digits: digits, exponent: exponent}
}

// AsCanonicalBytes appends the digits to out.
func (q *Quantity) AsCanonicalBytes(out []byte) ([]byte, int32) {
	return strconv.AppendInt(out, q.digits, 10), q.exponent
}

// String fills a cache.
func (q *Quantity) String() string {
	q.text = fmt.Sprintf("%de%d", q.digits, q.exponent)
	return q.text
}

// UnmarshalJSON reads what String wrote.
func (q *Quantity) UnmarshalJSON(data []byte) error {
	_, err := fmt.Sscanf(strings.Trim(string(data), `"`), "%de%d", &q.digits, &q.exponent)
	return err
}

// ToDec makes q point to memory.
func (q *Quantity) ToDec() *Quantity {
	q.decimal = new(int64)
	return q
}
