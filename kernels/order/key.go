// Package order holds the sorts and the indexed heap that the kernels share.
//
// Everything here orders indices by uint64 keys. A caller computes each key
// once, with [FloatKey] or [IntKey], where a comparator would compute it at
// every comparison. For a descending order, complement the key: ^key.
//
// Like the kernels' own loops, a [Sorter] and a [Heap] trust their caller for
// indices: one out of range panics, as it does in a slice.
//
// # Goroutines
//
// A Sorter or a Heap belongs to one goroutine at a time.
package order

import "math"

const signBit = 1 << 63

// FloatKey returns a key that orders as x does. The two zeros get one key. A
// NaN lies beyond the infinity of its sign.
func FloatKey(x float64) uint64 {
	b := math.Float64bits(x)
	if b >= signBit {
		return -b
	}
	return b | signBit
}

// IntKey returns a key that orders as x does.
func IntKey(x int64) uint64 { return uint64(x) ^ signBit }
