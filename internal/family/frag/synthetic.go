package frag

import (
	"math/rand/v2"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

// A maker makes the inputs of the hard variants and the curves: the production
// trace's mix of pods and models, but with no two nodes or pods alike.
type maker struct{ *rand.Rand }

func newMaker(seed uint64) maker { return maker{rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](m maker, values ...T) T { return values[m.IntN(len(values))] }

func (m maker) node() fragref.Node {
	n := fragref.Node{
		CPU:   4000 + m.Int64N(92000),
		GPUs:  make([]int, 8),
		Model: pick(m, "G2", "G2", "G2", "T4", "T4", "P100", "V100M16", "V100M32", "G3", "A10"),
	}
	for j := range n.GPUs {
		n.GPUs[j] = pick(m, 0, frag.Whole, 1+m.IntN(999), 1+m.IntN(999))
	}
	return n
}

func (m maker) pod() fragref.Pod {
	p := fragref.Pod{CPU: 1000 + m.Int64N(15000), Milli: frag.Whole, Count: 1}
	switch percent := m.IntN(100); {
	case percent < 13:
		return fragref.Pod{CPU: 2 * p.CPU}
	case percent < 55:
		p.Milli = 10 * (1 + m.IntN(99))
	case percent < 65:
		p.Count = pick(m, 2, 4, 8)
		p.CPU *= int64(p.Count)
	}
	if m.IntN(3) == 0 {
		p.Model = pick(m, "T4", "T4", "G2", "P100", "V100M16|V100M32", "G2|G3|A10|T4")
	}
	return p
}

// typical returns 127 pods, as many as the trace with the most models has.
func (m maker) typical() []fragref.Entry {
	list, total := make([]fragref.Entry, 127), fragref.Number(0)
	for i := range list {
		list[i] = fragref.Entry{Pod: m.pod(), Freq: 1 / fragref.Number(i+3)}
		total += list[i].Freq
	}
	for i := range list {
		list[i].Freq /= total
	}
	return list
}

func synthetic(nodes, pods int) family.Inputs[sample] {
	return family.Generated(1, func(int) sample {
		m := newMaker(1)
		s := sample{typical: m.typical()}
		s.pods = lists.Make(pods, func(int) fragref.Pod { return m.pod() })
		s.nodes = lists.Make(nodes, func(int) fragref.Node { return m.node() })
		return s
	})
}

func syntheticSearch(i int) fragref.BellmanIn {
	return fragref.BellmanIn{Nodes: []fragref.Node{newMaker(uint64(2 + i)).node()}, Typical: newMaker(1).typical()}
}

func syntheticHistory(pods int) fragref.TypicalIn {
	m := newMaker(1)
	runs := lists.Make(pods, func(int) fragref.Run { return fragref.Run{Pod: m.pod()} })
	return fragref.TypicalIn{Pods: runs, CPUPods: true, Threshold: 95, Step: 1}
}
