// Package yunikornref is the reference for package yunikorn: the fair ordering of
// Apache YuniKorn, written to be read. It owns the input and output types of the
// cases yunikorn.compare, yunikorn.sort_apps and yunikorn.sort_queues, which
// docs/kernels/yunikorn.md defines.
//
// # Goroutines
//
// Its functions keep no state and may run concurrently.
package yunikornref

import (
	"cmp"
	"slices"
)

// Resources holds amounts by resource name. A key whose value is 0 is not always
// the same as a missing key.
type Resources map[string]int64

// CompareIn is the input of yunikorn.compare.
type CompareIn struct {
	Left  Resources `json:"left,omitzero"`
	Right Resources `json:"right,omitzero"`
	Total Resources `json:"total,omitzero"`
}

// CompareOut is the answer of yunikorn.compare.
type CompareOut struct {
	Order int `json:"order"` // -1 if Left has the smaller share list, 1 if the greater, else 0
}

// Compare compares the share lists of two vectors.
func Compare(in CompareIn) (CompareOut, error) {
	if _, err := in.ResourceNames(); err != nil {
		return CompareOut{}, err
	}
	return CompareOut{Order: compareLists(shareList(in.Left, in.Total), shareList(in.Right, in.Total))}, nil
}

// shareList returns a share for each key of v, greatest first.
func shareList(v, total Resources) []float64 {
	shares := make([]float64, 0, len(v))
	for name, amount := range v {
		share := float64(amount)
		if amount != 0 && total[name] != 0 {
			share /= float64(total[name])
		}
		shares = append(shares, share)
	}
	slices.Sort(shares)
	slices.Reverse(shares)
	return shares
}

// compareLists compares two lists as if the shorter went on with zeros.
func compareLists(left, right []float64) int {
	at := func(list []float64, i int) float64 {
		if i < len(list) {
			return list[i]
		}
		return 0
	}
	for i := range max(len(left), len(right)) {
		if order := cmp.Compare(at(left, i), at(right, i)); order != 0 {
			return order
		}
	}
	return 0
}
