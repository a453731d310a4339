package frag

import (
	"math"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/internal/fragasm"
	"github.com/schedkern/schedkern/kernels/isa"
)

// lanes holds a cluster's nodes as the vector routines read them.
//
// Those estimate scores in float32, for twice the lanes, and leave about one in
// a thousand undecided. They leave all answers open for a node that does not fit
// a lane: one with 2³¹-1 milli-CPU or more, or over 16 partly used GPUs.
type lanes struct {
	isa    isa.Set
	grid   *grid
	vector *fragasm.Grid
	blocks []fragasm.Block
	models []model
	open   int // the nodes that do not fit a lane
}

// boundless is a margin within which every gain lies of a step.
const boundless = 1e20

func (l *lanes) resize(nodes int) {
	blocks := (nodes + fragasm.Lanes - 1) / fragasm.Lanes
	l.blocks = scratch.Resized(l.blocks, blocks)
	l.models = scratch.Resized(l.models, nodes)
	clear(l.blocks)
	l.open = 0
}

func (l *lanes) set(i int, n *Node, r *row) {
	b, lane := &l.blocks[i/fragasm.Lanes], i%fragasm.Lanes
	if b.Open[lane] != 0 {
		l.open--
	}
	l.models[i] = n.model
	b.CPU[lane], b.Floor[lane] = narrow(max(n.cpu, -1)), narrow(r.floor)
	b.Starts[lane], b.Row[lane] = int32(r.kind.index*cpuBuckets), int32(r.index)*l.vector.Columns
	b.Idles[lane], b.IdleTag[lane] = int32(n.idles), int32(tag(n.firstIdle()))
	b.Margin[lane], b.Open[lane] = l.grid.margin32(n), 0
	for j, p := range n.parts[:fragasm.MaxParts] {
		b.Parts[j][lane] = 0
		if p != 0 {
			b.Parts[j][lane] = int32(p.free()<<fragasm.FreeShift|p.tag()) | l.vector.PartColumn[p.free()]<<fragasm.ColumnShift
		}
	}
	switch {
	case n.cpu >= math.MaxInt32 || n.partial > fragasm.MaxParts:
		b.Floor[lane], b.Open[lane], b.Margin[lane] = math.MaxInt32, float32(math.NaN()), boundless
		l.open++
	case n.total == 0:
		b.Floor[lane] = math.MinInt32 // with no GPU free, all rows are alike
	}
}

// margin32 bounds the error of a gain on n in float32. No term is larger than
// the list's weight times n's free GPU, and each rounding errs by 2⁻²⁴ of that
// at most. There is one for each partly used GPU, and fewer than 32 others.
func (g *grid) margin32(n *Node) float32 {
	roundings := float64(n.partial) + 32
	return float32(roundings*0x1p-24*g.weight*float64(n.total) + g.margin)
}

// batchAt returns the blocks of the batch that starts at node first.
func (l *lanes) batchAt(first int) []fragasm.Block {
	return l.blocks[first/fragasm.Lanes : min((first+batch)/fragasm.Lanes, len(l.blocks))]
}

// fragmentations answers for a batch, with NaN where it leaves the answer open.
func (l *lanes) fragmentations(dst *[batch]float64, first int) {
	fragasm.Fragmentations(l.isa, dst[:], l.batchAt(first), l.vector)
}

// estimate gives the codes of p's placements on a batch.
func (l *lanes) estimate(dst *[batch]int32, first int, p *Pod) {
	request := fragasm.Pod{
		CPU:   narrow(p.cpu),
		Count: int32(min(p.count, kernels.MaxGPUs+1)),
		Milli: Whole,
	}
	if p.Shared() {
		rest := Whole - p.milli
		request.Milli, request.Rest, request.RestColumn = int32(p.milli), float32(rest), l.vector.PartColumn[rest]
	}
	fragasm.Scores(l.isa, dst[:], l.batchAt(first), l.vector, &request)
	if p.models == "" {
		return
	}
	for i, m := range l.models[first:min(first+batch, len(l.models))] {
		code := dst[i]
		if !p.accepts(m) {
			code = noAccess
		}
		dst[i] = code
	}
}
