// Package yunikorn orders applications and queues as the fair policy of Apache
// YuniKorn does: the one that uses the least of its due is served first.
//
// [Compare] orders two resource vectors by their share lists. A [Sorter] orders
// a queue's applications, or sibling queues, computing each share only once.
//
// Vectors are dense, with an amount for each column, and may differ in length:
// a column past the end is a missing resource. Amounts may be negative.
//
// Nothing here writes to its input, so goroutines may share vectors,
// applications and queues. Each needs a Sorter of its own.
package yunikorn

import "github.com/schedkern/schedkern/kernels/resource"

// A Vector is a resource vector in which a resource that is listed with the
// amount 0 differs from one that is missing. The zero value lists nothing.
type Vector struct {
	Amounts []int64 // by column

	// ListedZeros has bit r set if Amounts[r], when it is 0, is listed. Any other
	// 0 is a missing resource.
	ListedZeros uint64
}

// NewVector converts a map, and keeps its keys with the value 0 as listed zeros.
// It refuses a name without a column, as [resource.Append] does.
func NewVector[Name ~string, Amount ~int64](columns resource.Columns, amounts map[Name]Amount) (Vector, error) {
	dense, err := resource.Append(nil, columns, amounts)
	if err != nil {
		return Vector{}, err
	}
	v := Vector{Amounts: make([]int64, len(dense))}
	for r, amount := range dense {
		v.Amounts[r] = int64(amount)
		if _, listed := amounts[Name(columns.Name(r))]; listed && amount == 0 {
			v.ListedZeros |= 1 << r
		}
	}
	return v, nil
}

// lists reports whether the resource in column r is listed.
func (v *Vector) lists(r int) bool {
	return r < len(v.Amounts) && (v.Amounts[r] != 0 || v.ListedZeros>>uint(r)&1 != 0)
}

// amountAt returns the amount in column r, or 0 past the end.
func amountAt(amounts []int64, r int) int64 {
	if r < len(amounts) {
		return amounts[r]
	}
	return 0
}
