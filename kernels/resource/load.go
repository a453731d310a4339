package resource

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// A Number is any type in which a scheduler may keep its amounts.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Load overwrites dst with the dense form of amounts, in the type that a kernel
// takes: one element for each column, zero where amounts has no entry. It
// allocates only if dst is too small.
//
// It refuses with [kernels.ErrOutOfRange] a name without a column and, for a dst
// of integers, an amount that is a fraction or does not fit. The result is then empty.
func Load[Dense int64 | float64, Name ~string, Amount Number](dst []Dense, c Columns, amounts map[Name]Amount) ([]Dense, error) {
	dst = slices.Grow(dst[:0], len(c.names))[:len(c.names)]

	// A lookup for each column is several times as fast as ranging over the map.
	unseen := len(amounts)
	for i, name := range c.names {
		if unseen == 0 {
			clear(dst[i:])
			break
		}
		amount, listed := amounts[Name(name)]
		if listed {
			unseen--
		}
		if dst[i] = Dense(amount); isInteger[Dense]() && !fitsInt64(amount) {
			return dst[:0], fmt.Errorf("%w: %v of resource %q is no 64-bit integer", kernels.ErrOutOfRange, amount, name)
		}
	}
	if unseen > 0 {
		return dst[:0], errNoColumn(c, amounts)
	}
	return dst, nil
}

func isInteger[N Number]() bool { return N(1)/2 == 0 }

func fitsInt64[N Number](amount N) bool {
	if isInteger[N]() {
		return amount < 0 || int64(amount) >= 0
	}
	// The range comes first: outside it, conversion differs between processors.
	f := float64(amount)
	return f >= -1<<63 && f < 1<<63 && f == float64(int64(f))
}

// errNoColumn names the least of the unknown names, so that the message does not vary.
func errNoColumn[Name ~string, Amount any](c Columns, amounts map[Name]Amount) error {
	var unknown []Name
	for name := range amounts {
		if _, known := c.index[string(name)]; !known {
			unknown = append(unknown, name)
		}
	}
	return fmt.Errorf("%w: resource %q has no column", kernels.ErrOutOfRange, slices.Min(unknown))
}
