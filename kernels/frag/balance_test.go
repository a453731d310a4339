package frag

import (
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
)

func TestBalanceByHand(t *testing.T) {
	tenCoresAGPU := []Entry{{*pod(10000, Whole, 1), 1}}
	halves := []Entry{{*pod(0, 500, 1), 1}}
	for name, c := range map[string]struct {
		typical []Entry
		node    *Node
		pod     *Pod
		gain    float64
		gpu     int
	}{
		"spare CPU is free":              {tenCoresAGPU, node(30000, Whole, Whole), pod(10000, 0, 0), 0, -1},
		"five cores strand half a GPU":   {tenCoresAGPU, node(20000, Whole, Whole), pod(5000, 0, 0), -500, -1},
		"a frugal pod frees what it can": {tenCoresAGPU, node(12000, Whole, Whole), pod(2000, Whole, 1), 800, 0},
		"a sliver costs six times over":  {halves, node(0, 700), pod(0, 300, 1), -400 - 5*400, 0},
		"so another GPU is opened":       {halves, node(0, 700, Whole), pod(0, 300, 1), 0, 1},
		"a sliver is used up":            {halves, node(0, Whole, 300, 300), pod(0, 300, 1), 300 + 5*300, 1},
	} {
		gain, gpu, err := check.Must(NewBalance(c.typical)).Score(c.node, c.pod)
		if gain != c.gain || gpu != c.gpu || err != nil {
			t.Errorf("%s: a gain of %v on GPU %d, error %v; want %v on GPU %d", name, gain, gpu, err, c.gain, c.gpu)
		}
	}
}

// The longest list is not compiled.
func TestBalanceHasTheBitsOfTheReference(t *testing.T) {
	s := newSampler(1)
	for _, length := range []int{0, 1, 2, 5, 35, 127, maxMeasured + 1, maxCompiled + 1} {
		typical := s.typical(length)
		b := check.Must(NewBalance(tableOf(typical).list))
		for range 20000/(length+20) + 5 {
			in := fragref.ScoreIn{Node: s.node(), Pod: s.pod(), Typical: typical}
			want, wantErr := fragref.Balance(in)
			n, p := nodeOf(in.Node), podOf(in.Pod)
			gain, gpu, err := b.Score(&n, &p)
			if err != wantErr || math.Float64bits(gain) != math.Float64bits(want.Gain) || !slices.Equal(n.AppendGPUs(nil, &p, gpu), want.GPUs) { //nolint:errorlint // sentinels
				t.Fatalf("%d typical pods, %+v on %+v: %v on GPU %d, error %v; want %+v, error %v", length, in.Pod, in.Node, gain, gpu, err, want, wantErr)
			}
			allocatesNothing(t, "Balance.Score", func() { _, _, _ = b.Score(&n, &p) })
		}
	}
}
