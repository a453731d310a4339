package frag

import (
	"math/rand/v2"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

func node(cpu int64, gpus ...int) *Node { return ptr.To(check.Must(NewNode(cpu, gpus, "A"))) }

func pod(cpu int64, milli, count int) *Pod { return ptr.To(check.Must(NewPod(cpu, milli, count, ""))) }

func nodeOf(n fragref.Node) Node { return check.Must(NewNode(n.CPU, n.GPUs, n.Model)) }

func podOf(p fragref.Pod) Pod { return check.Must(NewPod(p.CPU, p.Milli, p.Count, p.Model)) }

func tableOf(typical []fragref.Entry) *Table {
	var entries []Entry
	for _, e := range typical {
		entries = append(entries, Entry{podOf(e.Pod), float64(e.Freq)})
	}
	return check.Must(NewTable(entries))
}

func allocatesNothing(t *testing.T, name string, f func()) {
	t.Helper()
	if n := testing.AllocsPerRun(5, f); n != 0 {
		t.Errorf("%s allocates %v times", name, n)
	}
}

// A sampler draws nodes and pods from a few round numbers, so that exact fits
// and gains of zero are common, and now and then from all numbers.
type sampler struct{ *rand.Rand }

func newSampler(seed uint64) sampler { return sampler{rand.New(rand.NewPCG(seed, 0))} }

func oneOf[T any](s sampler, values ...T) T { return values[s.IntN(len(values))] }

func (s sampler) cpu(cores int) int64 {
	if s.IntN(40) == 0 {
		return oneOf[int64](s, 1<<31-2, 1<<31-1, 1<<31, 1<<31+4000, 1<<32, 1<<63-1)
	}
	return int64(1000 * s.IntN(cores))
}

func (s sampler) milli() int { return oneOf(s, 1+s.IntN(999), 100*(1+s.IntN(9))) }

const longModel = "NVIDIA A100-SXM4-80GB"

func (s sampler) node() fragref.Node {
	n := fragref.Node{CPU: s.cpu(40) - 2000, Model: oneOf(s, "A", "A", "B", "C", "", longModel)}
	for range oneOf(s, 0, 1, 2, 4, 8, 8, 16, 33, 64) {
		n.GPUs = append(n.GPUs, oneOf(s, 0, Whole, s.milli(), s.milli()))
	}
	return n
}

func (s sampler) pod() fragref.Pod {
	p := fragref.Pod{CPU: s.cpu(12), Model: oneOf(s, "", "", "", "", "A", "B|A", "|", "D", "D|E|F|G|B|"+longModel)}
	switch s.IntN(4) {
	case 0:
	case 1:
		p.Milli, p.Count = Whole, oneOf(s, 1, 1, 2, 4, 8, 65)
	default:
		p.Milli, p.Count = s.milli(), 1
	}
	return p
}

func (s sampler) typical(n int) (list []fragref.Entry) {
	scale := oneOf(s, 2/float64(n+1), 1)
	for range n {
		list = append(list, fragref.Entry{Pod: s.pod(), Freq: fragref.Number(scale * s.Float64())})
	}
	return list
}
