package frag

import (
	"errors"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

// checkBellman demands the reference's very bits, or its refusal.
func checkBellman(t *testing.T, n fragref.Node, typical []fragref.Entry, refusal error) {
	t.Helper()
	want, referenceErr := fragref.Bellman(fragref.BellmanIn{Nodes: []fragref.Node{n}, Typical: typical})
	search := NewBellman(tableOf(typical))
	for range 2 {
		got, err := search.Value(ptr.To(nodeOf(n)))
		if !errors.Is(err, refusal) || !errors.Is(referenceErr, refusal) {
			t.Fatalf("errors %v and, from the reference, %v; want %v", err, referenceErr, refusal)
		}
		if err == nil && got != want.Values[0] {
			t.Fatalf("value %v, want %v", got, want.Values[0])
		}
	}
}

func TestBellmanAtItsBudget(t *testing.T) {
	// Only the first pod fits, so a GPU with n free leads through n states.
	const entries = 8192
	typical := slices.Repeat([]fragref.Entry{{Pod: fragref.Pod{CPU: 1}}}, entries)
	typical[0] = fragref.Entry{Pod: fragref.Pod{Milli: 1, Count: 1}, Freq: 1}
	checkBellman(t, fragref.Node{GPUs: []int{MaxBellmanSteps / entries}}, typical, nil)
	checkBellman(t, fragref.Node{GPUs: []int{MaxBellmanSteps/entries + 1}}, typical, kernels.ErrTooLarge)

	// With 48 GPUs, a state costs four times as much.
	wide := fragref.Node{GPUs: make([]int, 3*gpusPerStep)}
	wide.GPUs[0] = MaxBellmanSteps / entries / 4
	checkBellman(t, wide, typical, nil)
	wide.GPUs[0]++
	checkBellman(t, wide, typical, kernels.ErrTooLarge)
	wide.GPUs = wide.GPUs[:len(wide.GPUs)-1]
	checkBellman(t, wide, typical, nil)
}

func TestBellmanOnShortListsThatExplode(t *testing.T) {
	one := fragref.Entry{Pod: fragref.Pod{Milli: 1, Count: 1}, Freq: 1}
	other := fragref.Entry{Pod: fragref.Pod{CPU: 1, Milli: 1, Count: 1}, Freq: 1}
	checkBellman(t, fragref.Node{CPU: 722, GPUs: []int{723}}, []fragref.Entry{one, other}, nil) // 723·724/2 states
	checkBellman(t, fragref.Node{CPU: 723, GPUs: []int{724}}, []fragref.Entry{one, other}, kernels.ErrTooLarge)

	one.Milli = 2
	checkBellman(t, fragref.Node{GPUs: []int{999, 999, 999}}, []fragref.Entry{one, one}, kernels.ErrOutOfRange)
}

func TestMemoKeepsStatesOfEqualHashApart(t *testing.T) {
	var m memo
	m.reset()
	var states []state
	for i := range 1000 {
		states = append(states, state{cpu: int64(i % 10), shares: []uint16{uint16(i / 10)}, hash: ^uint64(0)})
		if _, known := m.lookup(&states[i]); known {
			t.Fatalf("state %d is known before it is recorded", i)
		}
		m.record(&states[i], -1)
		m.record(&states[i], float64(i))
	}
	if len(m.slots) < slotsPerRecord*len(states) {
		t.Errorf("%d states crowd %d slots", len(states), len(m.slots))
	}
	for i := range states {
		if value, known := m.lookup(&states[i]); !known || value != float64(i) {
			t.Fatalf("state %d has %v, %v", i, value, known)
		}
	}
}
