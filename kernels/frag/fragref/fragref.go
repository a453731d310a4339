// Package fragref is the reference for package frag: the definition of each
// kernel written down as plainly as it can be, with the types of its cases. It is
// to be read beside docs/kernels/frag.md. Sums run from left to right, and each
// product is rounded before it is added.
//
// # Goroutines
//
// Its functions keep no state and leave their input unchanged, so goroutines may
// call them freely.
package fragref

import (
	"fmt"
	"math"
	"strconv"

	"github.com/schedkern/schedkern/kernels"
)

// The refusals of this family.
const (
	ErrBadPod         kernels.Refusal = "bad_pod"
	ErrNoAccess       kernels.Refusal = "no_access"
	ErrNoFit          kernels.Refusal = "no_fit"
	ErrLengthMismatch kernels.Refusal = "length_mismatch"
	ErrBadValue       kernels.Refusal = "bad_value"
	ErrBadClass       kernels.Refusal = "bad_class"
)

// A Node is the free milli-CPU of a machine and the free thousandths of each GPU.
type Node struct {
	CPU   int64  `json:"cpu"`
	GPUs  []int  `json:"gpus"`
	Model string `json:"model"`
}

// A Pod asks for CPU, and for Milli thousandths on each of Count GPUs.
type Pod struct {
	CPU   int64  `json:"cpu"`
	Milli int    `json:"milli"`
	Count int    `json:"count"`
	Model string `json:"model"`
}

// An Entry of a typical list is a pod and its frequency.
type Entry struct {
	Pod
	Freq Number `json:"freq"`
}

// A Run stands for consecutive copies of a pod: one, if Repeat is nil.
type Run struct {
	Pod
	Repeat *int `json:"repeat,omitzero"`
}

// Copies returns the number of pods that r stands for.
func (r Run) Copies() int {
	if r.Repeat == nil {
		return 1
	}
	return *r.Repeat
}

// A Number is a float that may be NaN, which JSON spells "NaN".
type Number float64

// MarshalJSON writes the shortest form that reads back to the same bits.
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) {
		return []byte(`"NaN"`), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

// UnmarshalJSON reads a number or "NaN".
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == `"NaN"` {
		*n = Number(math.NaN())
		return nil
	}
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return fmt.Errorf(`want a finite number or "NaN", not %.40s`, text)
	}
	*n = Number(f)
	return nil
}

// Total returns the free thousandths of all the node's GPUs.
func (n Node) Total() int {
	total := 0
	for _, free := range n.GPUs {
		total += free
	}
	return total
}

func (n Node) check() error {
	if len(n.GPUs) > kernels.MaxGPUs {
		return fmt.Errorf("%w: %d GPUs on a node, MaxGPUs is %d", kernels.ErrTooLarge, len(n.GPUs), kernels.MaxGPUs)
	}
	for j, free := range n.GPUs {
		if free < 0 || free > 1000 {
			return fmt.Errorf("%w: GPU %d has %d thousandths free", kernels.ErrOutOfRange, j, free)
		}
	}
	return nil
}

func checkNodes(nodes []Node) error {
	if len(nodes) > kernels.MaxNodes {
		return fmt.Errorf("%w: %d nodes, MaxNodes is %d", kernels.ErrTooLarge, len(nodes), kernels.MaxNodes)
	}
	for i, n := range nodes {
		if err := n.check(); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
	}
	return nil
}

func (p Pod) check() error {
	cpuOnly := p.Milli == 0 && p.Count == 0
	wantsGPU := p.Milli >= 1 && p.Milli <= 1000 && p.Count >= 1
	if p.CPU >= 0 && (cpuOnly || wantsGPU) {
		return nil
	}
	return fmt.Errorf("%w: pod asks for %d milli-CPU and %d thousandths of %d GPUs", kernels.ErrOutOfRange, p.CPU, p.Milli, p.Count)
}

func checkRuns(runs []Run) error {
	pods := 0
	for i, r := range runs {
		if err := r.check(); err != nil {
			return fmt.Errorf("pod %d: %w", i, err)
		}
		if r.Copies() < 1 {
			return fmt.Errorf("pod %d: %w: repeat is %d", i, kernels.ErrOutOfRange, r.Copies())
		}
		if r.Copies() > kernels.MaxItems-pods {
			return fmt.Errorf("%w: more pods than MaxItems, %d", kernels.ErrTooLarge, kernels.MaxItems)
		}
		pods += r.Copies()
	}
	return nil
}

// checkTypical returns the entries whose frequency is from 0 to 1.
func checkTypical(typical []Entry) ([]Entry, error) {
	if len(typical) > kernels.MaxItems {
		return nil, fmt.Errorf("%w: %d typical pods, MaxItems is %d", kernels.ErrTooLarge, len(typical), kernels.MaxItems)
	}
	var kept []Entry
	for i, e := range typical {
		if err := e.check(); err != nil {
			return nil, fmt.Errorf("typical pod %d: %w", i, err)
		}
		if 0 <= e.Freq && e.Freq <= 1 {
			kept = append(kept, e)
		}
	}
	return kept, nil
}

func checkFinite(values ...float64) error {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("%w: a number is, or becomes, %v", kernels.ErrOutOfRange, v)
		}
	}
	return nil
}
