// Package yarnref is the reference for package yarn: the fair ordering policy of
// Apache Hadoop YARN, written to be read. It owns the input and output types of
// the cases yarn.compare and yarn.order, which docs/kernels/yarn.md defines.
//
// # Goroutines
//
// Its functions may run concurrently. A [Queue] belongs to one goroutine.
package yarnref

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/exactmath"
	"github.com/schedkern/schedkern/kernels"
)

// An App is what the policy knows of an application.
type App struct {
	Used    int64 `json:"used,omitzero"`    // memory held, in MB
	Pending int64 `json:"pending,omitzero"` // memory still wanted, in MB
	Start   int64 `json:"start,omitzero"`   // start time
	Cluster int64 `json:"cluster,omitzero"` // first part of the submission number
	Seq     int64 `json:"seq,omitzero"`     // second part of the submission number
}

func (a App) check() error {
	switch {
	case a.Used < 0 || a.Pending < 0:
		return fmt.Errorf("%w: used (%d) or pending (%d) is negative", kernels.ErrOutOfRange, a.Used, a.Pending)
	case a.Used > math.MaxInt64-a.Pending:
		return fmt.Errorf("%w: used (%d) and pending (%d) sum to 2^63 or more", kernels.ErrOutOfRange, a.Used, a.Pending)
	case a.Seq < 0 || a.Seq > math.MaxInt32:
		return fmt.Errorf("%w: seq (%d) is outside [0, 2^31)", kernels.ErrOutOfRange, a.Seq)
	}
	return nil
}

// CompareIn is the input of yarn.compare.
type CompareIn struct {
	SizeBasedWeight bool `json:"size_based_weight,omitzero"`
	A               App  `json:"a"`
	B               App  `json:"b"`
}

// CompareOut is the answer of yarn.compare.
type CompareOut struct {
	Order int `json:"order"` // -1 if A comes first, 1 if B does, else 0
}

// Compare says which of two applications is served first.
func Compare(in CompareIn) (CompareOut, error) {
	if err := in.A.check(); err != nil {
		return CompareOut{}, fmt.Errorf("a: %w", err)
	}
	if err := in.B.check(); err != nil {
		return CompareOut{}, fmt.Errorf("b: %w", err)
	}
	a, b := tupleOf(in.A, in.SizeBasedWeight), tupleOf(in.B, in.SizeBasedWeight)
	return CompareOut{Order: a.compare(b)}, nil
}

// A tuple holds an application's keys, most significant first.
type tuple struct {
	share        float64
	start        int64
	noDemand     int // 1 for true
	cluster, seq int64
}

func tupleOf(a App, sizeBasedWeight bool) tuple {
	t := tuple{share: float64(a.Used), start: a.Start, cluster: a.Cluster, seq: a.Seq}
	demand := a.Used + a.Pending
	if sizeBasedWeight && a.Used != 0 {
		weight := exactmath.Log1p(demand) / math.Ln2
		t.share /= weight
	}
	if demand == 0 {
		t.noDemand = 1
	}
	return t
}

func (t tuple) compare(u tuple) int {
	return cmp.Or(
		cmp.Compare(t.share, u.share),
		cmp.Compare(t.start, u.start),
		cmp.Compare(t.noDemand, u.noDemand),
		cmp.Compare(t.cluster, u.cluster),
		cmp.Compare(t.seq, u.seq),
	)
}
