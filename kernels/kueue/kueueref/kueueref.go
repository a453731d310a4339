// Package kueueref is the reference for the kueue family: dominant resource share
// in a cohort tree, written to be read beside docs/kernels/kueue.md. It owns the
// In and Out types of the family's cases.
//
// # Goroutines
//
// [Share] keeps no state and leaves its input unchanged, so goroutines may call
// it freely.
package kueueref

import (
	"encoding/json"
	"math"
)

// Unlimited is the amount that stands for no bound. Sums stop at it.
const Unlimited = math.MaxInt64

// ShareIn is the input of kueue.share. Its maps are keyed by slot, "flavor:resource".
type ShareIn struct {
	Nodes   []Node           `json:"nodes"`
	Request map[string]int64 `json:"request,omitzero"`
}

// A Node is a cohort or a queue. Its parent is -1 or an earlier cohort.
type Node struct {
	Parent int              `json:"parent"`
	Cohort bool             `json:"cohort,omitzero"`
	Weight float64          `json:"weight"`
	Quota  map[string]Quota `json:"quota,omitzero"`
	Usage  map[string]int64 `json:"usage,omitzero"`
}

// A Quota is what a node owns of one slot, and how much of that slot it may
// lend and borrow. A nil limit is none.
type Quota struct {
	Nominal int64  `json:"nominal"`
	Lend    *int64 `json:"lend,omitzero"`
	Borrow  *int64 `json:"borrow,omitzero"`
}

// ShareOut is the answer of kueue.share.
type ShareOut struct {
	Nodes []Score `json:"nodes"`
	Order []int   `json:"order"`
}

// A Score is the answer for one node.
type Score struct {
	Ratio     float64       `json:"ratio"`
	Share     WeightedShare `json:"share"`
	Rounded   int64         `json:"rounded"`
	Dominant  string        `json:"dominant"`
	Borrowing bool          `json:"borrowing"`
}

// A WeightedShare is a ratio over a weight. In JSON it is a number, or "inf".
type WeightedShare float64

const infinity = `"inf"`

// MarshalJSON implements [json.Marshaler].
func (s WeightedShare) MarshalJSON() ([]byte, error) {
	if s.infinite() {
		return []byte(infinity), nil
	}
	return json.Marshal(float64(s))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (s *WeightedShare) UnmarshalJSON(text []byte) error {
	if string(text) == infinity {
		*s = WeightedShare(math.Inf(1))
		return nil
	}
	return json.Unmarshal(text, (*float64)(s))
}

func (s WeightedShare) infinite() bool { return math.IsInf(float64(s), 1) }
