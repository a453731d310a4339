package frag

import (
	"errors"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

func frees(n *Node) (gpus []int) {
	for gpu := range n.GPUs() {
		gpus = append(gpus, n.Free(gpu))
	}
	return gpus
}

func TestAChangedNodeEqualsANewOne(t *testing.T) {
	s := newSampler(7)
	for _, devices := range []int{1, 3, kernels.MaxGPUs} {
		gpus := slices.Repeat([]int{1}, devices)
		n := node(0, gpus...)
		for cpu := range int64(500) {
			gpu, free := s.IntN(devices), oneOf(s, 0, Whole, s.milli(), s.milli())
			gpus[gpu] = free
			n.SetCPU(cpu)
			if err := n.SetFree(gpu, free); err != nil || *n != *node(cpu, gpus...) || n.CPU() != cpu || !slices.Equal(frees(n), gpus) {
				t.Fatalf("%v: node %+v, want GPUs %v", err, n, gpus)
			}
		}
	}
}

func TestNodeBounds(t *testing.T) {
	n := node(0, Whole, 300)
	for _, c := range [][2]int{{-1, 0}, {2, 0}, {0, -1}, {0, Whole + 1}} {
		if err := n.SetFree(c[0], c[1]); !errors.Is(err, kernels.ErrOutOfRange) || *n != *node(0, Whole, 300) {
			t.Errorf("SetFree%v: %v", c, err)
		}
	}
	for _, gpu := range []int{-64, -1, 2, 64, 65} {
		if free := n.Free(gpu); free != 0 {
			t.Errorf("Free(%d) = %d", gpu, free)
		}
	}
	for milli, want := range map[int]int{300: 0, 301: 300, Whole: 300, Whole + 1: 1300} {
		if got := n.Stranded(milli); got != want {
			t.Errorf("Stranded(%d) = %d, want %d", milli, got, want)
		}
	}
	if n.Model() != "A" || new(Node).Model() != "" {
		t.Errorf("models %q and %q", n.Model(), new(Node).Model())
	}
}

func TestConstructorsRefuse(t *testing.T) {
	for _, c := range [][3]int{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, 1}, {0, 1, -1}, {0, Whole + 1, 1}} {
		if _, err := NewPod(int64(c[0]), c[1], c[2], ""); !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("NewPod%v: %v", c, err)
		}
	}
	for _, free := range []int{-1, Whole + 1} {
		if _, err := NewNode(0, []int{free}, ""); !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("a GPU with %d free: %v", free, err)
		}
	}
	if _, err := NewNode(0, make([]int, kernels.MaxGPUs+1), ""); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("one GPU too many: %v", err)
	}
}

func TestPlace(t *testing.T) {
	start := *node(10, 300, Whole, Whole, Whole)
	for _, c := range []struct {
		pod   *Pod
		gpu   int
		taken []int
		after *Node
		err   error
	}{
		{pod(10, 0, 0), 1, nil, node(0, 300, Whole, Whole, Whole), nil},
		{pod(1, 300, 1), 0, []int{0}, node(9, 0, Whole, Whole, Whole), nil},
		{pod(1, 999, 1), 2, []int{2}, node(9, 300, Whole, 1, Whole), nil},
		{pod(1, Whole, 2), 3, []int{1, 2}, node(9, 300, 0, 0, Whole), nil},
		{pod(1, 301, 1), 0, nil, &start, ErrNoFit},
		{pod(1, 1, 1), -1, nil, &start, ErrNoFit},
		{pod(1, 1, 1), 4, nil, &start, ErrNoFit},
		{pod(11, 1, 1), 0, nil, &start, ErrNoFit},
		{pod(1, Whole, 4), 0, nil, &start, ErrNoFit},
		{pod(1, 1, 2), 0, nil, &start, ErrBadPod},
		{ptr.To(check.Must(NewPod(1, 1, 1, "B"))), 0, nil, &start, ErrNoAccess},
	} {
		n := start
		taken := n.AppendGPUs([]int{-1}, c.pod, c.gpu)[1:]
		if err := n.Place(c.pod, c.gpu); !errors.Is(err, c.err) || n != *c.after || !slices.Equal(taken, c.taken) {
			t.Errorf("%+v on GPU %d: %v; took %v, left %d and %v", c.pod, c.gpu, err, taken, n.CPU(), frees(&n))
		}
	}
}
