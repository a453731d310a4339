// Package yunikorn orders applications and queues as the fair policy of Apache
// YuniKorn does: the one with the smallest share is served first.
//
// [Total.Compare] orders two resource vectors by their share lists. A [Sorter]
// orders a queue's applications, or sibling queues, without computing a share
// anew for each comparison. docs/kernels/yunikorn.md defines them.
//
// A resource is a column, from 0 to [kernels.MaxResources]-1. Amounts may be
// negative, except those that are pending.
//
// # Algorithm
//
// A Sorter computes each item's share once, packs it into an integer key and
// radix-sorts the keys. An application's key holds only the upper bits of its two
// greatest shares, so an insertion sort by the three greatest finishes the order,
// and whole share lists are built only for applications that still tie.
//
// # Goroutines
//
// Goroutines may share everything but a Sorter, as long as none of them changes
// a [Vector] meanwhile.
package yunikorn

import (
	"math"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
)

// A Vector lists an amount for some resources. One that is listed as 0 does not
// always count the same as one that is missing. The zero value lists nothing.
//
// Copies of a Vector share memory: change only one, and then use no other.
type Vector struct {
	amounts []float64 // as every quotient takes them; 0 where not listed
	listed  uint64    // a bit for each column
}

// NewVector converts a map. It refuses a name without a column with
// [kernels.ErrOutOfRange].
func NewVector[Name ~string, Amount ~int64](columns resource.Columns, amounts map[Name]Amount) (Vector, error) {
	dense, err := resource.Append(make([]Amount, 0, kernels.MaxResources), columns, amounts)
	v := Vector{amounts: make([]float64, 0, len(dense))}
	for r, amount := range dense {
		if _, listed := amounts[Name(columns.Name(r))]; listed {
			_ = v.Set(r, int64(amount)) // r is a column
		}
	}
	return v, err
}

// Set lists an amount of resource r, and allocates only if v has never had so
// many columns. An r that is no column is refused with [kernels.ErrOutOfRange].
func (v *Vector) Set(r int, amount int64) error {
	if r < 0 || r >= kernels.MaxResources {
		return kernels.ErrOutOfRange
	}
	for len(v.amounts) <= r {
		v.amounts = append(v.amounts, 0)
	}
	v.amounts[r], v.listed = float64(amount), v.listed|1<<r
	return nil
}

// Delete makes resource r missing.
func (v *Vector) Delete(r int) {
	if v.lists(r) {
		v.amounts[r], v.listed = 0, v.listed&^(1<<r)
	}
}

func (v *Vector) lists(r int) bool { return v.listed>>uint(r)&1 != 0 }

// shareKey returns an integer that orders as a share above 0 does, and is 0 or
// less for any other. A maximum of integers needs no branch and no test for NaN.
func shareKey(share float64) int64 { return int64(math.Float64bits(share)) }
