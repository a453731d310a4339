// Package yunikorn orders applications and queues as the fair policy of Apache
// YuniKorn does: the one with the smallest share is served first.
//
// An [AppList] loads a queue's applications from the scheduler's own data, and a
// [QueueList] loads sibling queues. Both order them without computing a share anew
// for each comparison. A [Sorter] does the same for slices that the caller keeps
// up to date, and [Total.Compare] orders two resource vectors by their share lists.
// docs/kernels/yunikorn.md defines them.
//
// A resource is a column, from 0 to [kernels.MaxResources]-1. Amounts may be
// negative, except those that are pending.
//
// # Algorithm
//
// A Sorter computes each item's share once, packs it into an integer key and
// radix-sorts the keys. An application's key holds only the upper bits of its two
// greatest shares, so an insertion sort by the three greatest finishes the order,
// and whole share lists are built only for different allocations that still tie.
//
// # Goroutines
//
// Goroutines may share everything but a Sorter and the two lists, as long as none
// of them changes or loads it meanwhile.
package yunikorn

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/resource"
)

// A Vector lists an amount for some resources. One that is listed as 0 does not
// always count the same as one that is missing. The zero value lists nothing.
//
// Copies of a Vector share memory: change only one, and then use no other.
type Vector struct {
	amounts []float64 // as every quotient takes them; 0 where not listed

	listed, positive uint64 // a bit for each column
}

// NewVector is [LoadVector] into new memory.
func NewVector[Name ~string, Amount ~int64](columns resource.Columns, amounts map[Name]Amount) (v Vector, err error) {
	err = LoadVector(&v, columns, amounts)
	return v, err
}

// LoadVector makes v list the amounts of a map and no others. It allocates only if
// v has never had so many columns.
//
// It refuses, with [kernels.ErrOutOfRange], a name without a column and an amount
// that is no 64-bit integer. Then v lists nothing.
func LoadVector[Name ~string, Amount resource.Number](v *Vector, columns resource.Columns, amounts map[Name]Amount) error {
	dense := scratch.Resized(v.amounts, columns.Len())
	var listed, positive uint64
	unseen, doubtful := len(amounts), false
	for r := range dense {
		if dense[r] = 0; unseen == 0 {
			continue
		}
		if amount, ok := amounts[Name(columns.Name(r))]; ok {
			f := float64(amount)
			dense[r], listed, positive, unseen = f, listed|1<<(r&63), positive|isPositive(f)<<(r&63), unseen-1
			doubtful = doubtful || f >= 1<<63 || f != float64(int64(f))
		}
	}
	v.amounts, v.listed, v.positive = dense, listed, positive
	if unseen > 0 || doubtful {
		// resource.Load knows what to refuse, but not which zeros were listed.
		var room [kernels.MaxResources]int64
		if _, err := resource.Load(room[:], columns, amounts); err != nil {
			*v = Vector{amounts: dense[:0]}
			return err
		}
	}
	return nil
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
	v.positive = v.positive&^(1<<r) | isPositive(float64(amount))<<r
	return nil
}

// Delete makes resource r missing.
func (v *Vector) Delete(r int) {
	if v.lists(r) {
		v.amounts[r], v.listed, v.positive = 0, v.listed&^(1<<r), v.positive&^(1<<r)
	}
}

func (v *Vector) lists(r int) bool { return v.listed>>uint(r)&1 != 0 }

func (v *Vector) equals(other *Vector) bool {
	return v.listed == other.listed && slices.Equal(v.amounts, other.amounts)
}

func isPositive(amount float64) (bit uint64) {
	if amount > 0 {
		bit = 1
	}
	return bit
}

// shareKey returns an integer that orders as a share above 0 does, and is 0 or
// less for any other. A maximum of integers needs no branch and no test for NaN.
func shareKey(share float64) int64 { return int64(math.Float64bits(share)) }
