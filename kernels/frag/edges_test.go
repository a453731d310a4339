package frag

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

// everyDemand is a list with one entry for each amount of GPU that a table tells apart.
func everyDemand() (list []fragref.Entry) {
	for milli := 1; milli < Whole; milli++ {
		list = append(list, fragref.Entry{Pod: fragref.Pod{Milli: milli, Count: 1}, Freq: 0.0003})
	}
	for count := 1; count <= kernels.MaxGPUs+1; count++ {
		list = append(list, fragref.Entry{Pod: fragref.Pod{Milli: Whole, Count: count}, Freq: 0.01})
	}
	return list
}

func TestEveryDemandOnTheWidestNodes(t *testing.T) {
	typical := everyDemand()
	table := tableOf(typical)
	for _, free := range []int{Whole, 700} {
		for gpus := kernels.MaxGPUs - 2; gpus <= kernels.MaxGPUs; gpus++ {
			n := fragref.Node{GPUs: slices.Repeat([]int{free}, gpus)}
			want := check.Must(fragref.Amount(fragref.MeasureIn{Node: n, Typical: typical})).Score
			if got := table.plainFragmentation(ptr.To(nodeOf(n))); got != want {
				t.Errorf("%d GPUs with %d free: %v, want %v", gpus, free, got, want)
			}
		}
	}
	for count := kernels.MaxGPUs - 1; count <= kernels.MaxGPUs+1; count++ {
		halves := []fragref.Entry{{Pod: fragref.Pod{Milli: Whole, Count: count}, Freq: 0.5}, {Pod: fragref.Pod{Milli: Whole, Count: 32}, Freq: 0.5}}
		checkBellman(t, fragref.Node{GPUs: slices.Repeat([]int{Whole}, kernels.MaxGPUs)}, halves, nil)
	}
}

// Only the last GPUs have room, and they tie. The second list is not compiled, so
// that every score is computed exactly.
func TestScoresOnTheLastGPUs(t *testing.T) {
	n := fragref.Node{GPUs: append(make([]int, kernels.MaxGPUs-2), 600, 600)}
	split := fragref.Entry{Pod: fragref.Pod{Milli: 1, Count: 2}}
	entry := fragref.Entry{Pod: fragref.Pod{Milli: 500, Count: 1}, Freq: 1}
	for _, typical := range [][]fragref.Entry{{entry}, {entry, split}} {
		checkScore(t, fragref.ScoreIn{Node: n, Pod: fragref.Pod{Milli: 310, Count: 1}, Typical: typical})
		if got := tableOf(typical).Score(ptr.To(nodeOf(n)), pod(0, 0, 0)); got.Score() != neutralScore || got.GPU() != -1 {
			t.Errorf("a pod without GPUs gets %d on GPU %d", got.Score(), got.GPU())
		}
	}
}

// The margins are far above any error that a test can provoke, so they are held to their bounds.
func TestMarginsCoverTheirBounds(t *testing.T) {
	n := node(0, append(slices.Repeat([]int{Whole}, kernels.MaxGPUs-1), Whole-1)...)
	for _, entries := range []int{0, 1, 50} {
		table := tableOf(slices.Repeat([]fragref.Entry{{Freq: 1}}, entries))
		g, total, weight := table.grid, float64(n.Total()), float64(entries)
		if bound := 4e-12*total*max(weight, 1) + stepError; g.margin < bound*(1-1e-9) {
			t.Errorf("weight %v: the margin is %v, below %v", weight, g.margin, bound)
		}
		for _, set := range isa.Available()[1:] {
			margin := check.Must(NewCluster(table, []Node{*n}, set)).lanes.blocks[0].Margin[0]
			if bound := (32+1)*0x1p-24*total*weight + g.margin; !(float64(margin) >= bound*(1-1e-6)) {
				t.Errorf("weight %v: the margin of %s is %v, below %v", weight, set, margin, bound)
			}
		}
	}
}
