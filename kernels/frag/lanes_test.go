package frag

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/internal/guard"
	"github.com/schedkern/schedkern/kernels/isa"
)

func eachVectorSet(t *testing.T, test func(*testing.T, isa.Set)) {
	for _, set := range isa.Available()[1:] {
		t.Run(set.String(), func(t *testing.T) { test(t, set) })
	}
}

// guarded copies values that consist of 32-bit words to the end of a page.
func guarded[T any](t *testing.T, values []T) []T {
	words := unsafe.Slice((*int32)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0]))/4)
	return unsafe.Slice((*T)(unsafe.Pointer(&guard.Clone(t, words)[0])), len(values))
}

func TestVectorsStayWithinTheirSlices(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set isa.Set) {
		s := newSampler(4)
		for range 30 {
			nodes := make([]Node, 1+s.IntN(40))
			for i := range nodes {
				nodes[i] = nodeOf(s.node())
			}
			nodes[0] = *node(math.MaxInt32-1, slices.Repeat([]int{999}, kernels.MaxGPUs)...)
			c := check.Must(NewCluster(tableOf(s.typical(s.IntN(40))), nodes, set))
			l, v := c.lanes, *c.lanes.vector
			v.Unusable, v.Unusable32 = guarded(t, v.Unusable), guarded(t, v.Unusable32)
			v.Floors, v.Starts, v.Stairs = guarded(t, v.Floors), guarded(t, v.Starts), &guarded(t, []fragasm.Stairs{*v.Stairs})[0]
			l.vector, l.blocks = &v, guarded(t, l.blocks)
			l.prepare(0, len(nodes))
			for range 20 {
				checkCluster(t, c, nodes, ptr.To(podOf(s.pod())))
			}
			lanes := len(l.blocks) * fragasm.Lanes
			fragasm.Scores(set, guarded(t, make([]int32, lanes)), l.blocks, &v, &fragasm.Pod{Milli: Whole})
			fragasm.Fragmentations(set, guarded(t, make([]float64, lanes)), l.blocks, &v)
		}
	})
}

// An estimate that decided nothing would still be right, so count how much it does.
func TestEstimatesDecideNearlyEverything(t *testing.T) {
	s := newSampler(5)
	typical := []Entry{{*pod(0, 0, 0), 0.13}}
	for range 20 {
		typical = append(typical, Entry{*pod(s.Int64N(16000), s.milli(), 1), s.Float64() / 10})
	}
	table, nodes := check.Must(NewTable(typical)), make([]Node, batch)
	for i := range nodes {
		nodes[i] = *node(16000+s.Int64N(8000), Whole, s.milli(), s.milli(), s.milli())
	}
	pods := []*Pod{pod(0, 0, 0), pod(9000, Whole, 1)}
	for range 30 {
		pods = append(pods, pod(s.Int64N(16000), s.milli(), 1))
	}
	for _, p := range pods {
		for i := range nodes {
			if table.grid.estimate(&nodes[i], table.locate(&nodes[i]), p).code == undecided {
				t.Fatalf("pod %+v on node %d is undecided", p, i)
			}
		}
	}
	eachVectorSet(t, func(t *testing.T, set isa.Set) {
		c, open := check.Must(NewCluster(table, nodes, set)), 0
		var codes [batch]int32
		for _, p := range pods {
			c.lanes.estimate(&codes, 0, p)
			open += batch - len(slices.DeleteFunc(codes[:], func(code int32) bool { return code == undecided }))
		}
		if open > len(pods)*batch/100 {
			t.Errorf("%d of %d are undecided", open, len(pods)*batch)
		}
	})
}

func TestNodesAtTheEdgeOfALane(t *testing.T) {
	const top = math.MaxInt32
	parts := func(n int) []int { return append(slices.Repeat([]int{700}, n-1), 400) }
	nodes := []Node{
		*node(top-1, 700), *node(top, 700), *node(top+1, 700), *node(top+1, 0), *node(math.MinInt64, 700),
		*node(9, parts(kernels.MaxGPUs-1)...), *node(9, parts(kernels.MaxGPUs)...),
	}
	table := check.Must(NewTable([]Entry{{*pod(top-1, 500, 1), 0.2}, {*pod(top, 500, 1), 0.2}, {*pod(top+1, 500, 1), 0.2}, {*pod(0, 500, 1), 0.4}}))
	eachVectorSet(t, func(t *testing.T, set isa.Set) {
		c := check.Must(NewCluster(table, nodes, set))
		for _, cpu := range []int64{0, 1, 2, top - 1, top, top + 1, top + 2} {
			checkCluster(t, c, nodes, pod(cpu, 0, 0))
			checkCluster(t, c, nodes, pod(cpu, 400, 1))
		}
	})
}

// The scores of ties show only the sign of the last bits, so the gains themselves are compared.
func TestTiesHaveTheBitsOfThePlainOrder(t *testing.T) {
	eachVectorSet(t, func(t *testing.T, set isa.Set) {
		s, compared := newSampler(13), 0
		for range 200 {
			nodes := make([]Node, fragasm.TieLanes)
			for i := range nodes {
				nodes[i] = nodeOf(s.node())
			}
			table, p := tableOf(s.typical(s.IntN(60))), pod(s.cpu(12), 0, 0)
			l := check.Must(NewCluster(table, nodes, set)).lanes
			ties, gains := &guarded(t, make([]fragasm.Ties, 1))[0], new([fragasm.TieLanes]float64)
			var taken [fragasm.TieLanes]bool
			for i := range nodes {
				taken[i] = l.addTie(ties, i, i, p) && nodes[i].Fits(p)
			}
			fragasm.Gains(gains, ties, l.vector.List)
			for i := range nodes {
				if before, after := table.grid.plainFragmentations(&nodes[i], nodes[i].cpu-p.cpu); taken[i] {
					if compared++; gains[i] != before-after {
						t.Fatalf("%+v gains %v, want %v", nodes[i], gains[i], before-after)
					}
				}
			}
		}
		if compared < 600 {
			t.Errorf("only %d gains were compared", compared)
		}
	})
}

func TestTiesAtTheLimitsOfAList(t *testing.T) {
	s := newSampler(14)
	for _, size := range [][2]int{{fragasm.MaxLevels, 1}, {fragasm.MaxLevels + 1, 1}, {100, fragasm.MaxKinds}, {100, fragasm.MaxKinds + 1}} {
		levels, models := size[0], max(size[1]-2, 1) // two kinds have no name
		typical := []Entry{{*pod(5, 0, 0), 0.1}}
		for milli := 1; milli < levels; milli++ {
			typical = append(typical, Entry{check.Must(NewPod(s.Int64N(3), milli, 1, fmt.Sprint(milli%models))), s.Float64()})
		}
		nodes := make([]Node, 2*models+20)
		for i := range nodes {
			gpus := slices.Repeat([]int{s.milli()}, fragasm.MaxPools-4+i%6)
			nodes[i] = check.Must(NewNode(5, gpus, fmt.Sprint(i%models)))
		}
		for _, set := range isa.Available()[1:] {
			c := check.Must(NewCluster(check.Must(NewTable(typical)), nodes, set))
			if within := levels <= fragasm.MaxLevels && size[1] <= fragasm.MaxKinds; within != (c.lanes.vector.List != nil) {
				t.Errorf("%v levels and kinds: within the limits is not %v", size, within)
			}
			checkCluster(t, c, nodes, pod(2, 0, 0))
		}
	}
}
