package frag

import "github.com/schedkern/schedkern/kernels/frag/internal/fragasm"

// A pod without GPUs often gains 0 but for rounding, and that is just where the score
// steps from 49 to 50. The vector paths gather such nodes, and sum the plain order
// for several at once.

// listForVectors returns nil if the list is past their limits.
func (g *grid) listForVectors(list plainList) *fragasm.List {
	if len(g.demands) > fragasm.MaxLevels || len(g.kinds) > fragasm.MaxKinds {
		return nil
	}
	v := new(fragasm.List)
	for _, demand := range g.demands {
		v.Demands = append(v.Demands, float64(demand))
	}
	for i := range list {
		p := &list[i].Pod
		t := fragasm.Term{CPU: float64(p.cpu), Freq: list[i].Freq, Level: g.levelWithin(p.demand())}
		if p.count == 0 {
			v.CPUPods = append(v.CPUPods, t)
			continue
		}
		for _, k := range g.kinds {
			t.Kinds |= uint64(oneIf(k.acceptedBy(p))) << k.index
		}
		v.GPUPods = append(v.GPUPods, t)
	}
	return v
}

// settleTies decides what it can of the undecided codes of a pod without GPUs, on
// the batch that starts at node first.
func (l *lanes) settleTies(codes []int32, first int, p *Pod) {
	var open [batch + 1]uint8
	count := 0
	for i, code := range codes {
		open[count] = uint8(i)
		count += int(oneIf(code == undecided))
	}
	for from := 0; from < count; from += fragasm.TieLanes { // slices.Chunk would move open to the heap
		some := open[from:min(from+fragasm.TieLanes, count)]
		var ties fragasm.Ties
		var taken [fragasm.TieLanes]bool
		for tie, i := range some {
			taken[tie] = l.addTie(&ties, tie, first+int(i), p)
		}
		var gains [fragasm.TieLanes]float64
		fragasm.Gains(&gains, &ties, l.vector.List)
		for tie, i := range some {
			if taken[tie] {
				codes[i] = placed(scoreOf(gains[tie]), noGPU).code
			}
		}
	}
}

// addTie copies node i to a lane of ties, unless it does not fit.
func (l *lanes) addTie(t *fragasm.Ties, tie, i int, p *Pod) bool {
	b, lane := l.laneOf(i)
	t.Before[tie], t.After[tie] = float64(b.CPU[lane]), float64(int64(b.CPU[lane])-p.cpu)
	t.Kind[tie] = 1 << (uint32(b.Starts[lane]) / cpuBuckets)
	t.Pools[0][tie] = float64(b.Idles[lane] * Whole)
	for pools := 1; pools < fragasm.MaxPools; pools++ {
		t.Depth = max(t.Depth, pools)
		part := b.Parts[pools-1][lane]
		if part == 0 {
			return !l.rests[i].overflows()
		}
		t.Pools[pools][tie] = float64(part >> fragasm.FreeShift)
	}
	return false
}
