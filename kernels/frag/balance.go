package frag

import (
	"math"
	"slices"
)

// The weight and the exponent of the charge for slivers were tuned on the FGD
// paper's trace; docs/replay.md has the method.
const (
	sliverWeight   = 5
	sliverExponent = 24
)

// A Balance scores a placement by three kinds of waste, all in thousandths of a GPU:
//
//   - the node's fragmentation, which is all that [Table.Score] sees;
//   - GPU that is stranded because the node has less CPU left for it than
//     typical GPU pods ask for;
//   - slivers: what is left of a GPU, if hardly any typical shared pod fits in it.
//
// It never changes, so goroutines may share it.
type Balance struct {
	table     Table
	cpuPerGPU float64            // 0 if the typical GPU pods ask for no CPU
	sliver    [Whole + 1]float64 // by a GPU's free thousandths
}

// NewBalance compiles a typical list, and drops and refuses what [NewTable] does.
//
// Frequencies are rounded to multiples of 2⁻²⁴. A table's sums are then exact in
// any order, so placements that are equally good have equal gains.
func NewBalance(typical []Entry) (*Balance, error) {
	rounded := slices.Clone(typical)
	for i, e := range rounded {
		if e.Freq >= 0 && e.Freq <= 1 {
			rounded[i].Freq = math.Round(e.Freq*0x1p24) / 0x1p24
		}
	}
	table, err := NewTable(rounded)
	if err != nil {
		return nil, err
	}
	return &Balance{table: *table, cpuPerGPU: table.list.cpuPerGPU(), sliver: table.list.slivers()}, nil
}

// Score returns how much the best placement of p on n lowers the waste, and the
// first GPU that it takes, or -1 if it takes none. Of GPUs with equal gains, a
// shared pod takes the lowest index. Score refuses what [Node.Place] does.
func (b *Balance) Score(n *Node, p *Pod) (gain float64, gpu int, err error) {
	if !n.Fits(p) || p.picky && (p.split() || !p.Accepts(n)) {
		return 0, -1, n.refusal(p).Err()
	}
	unstranded := b.stranded(n.cpu, n.Total()) - b.stranded(n.cpu-p.cpu, n.Total()-p.demand())
	g := b.table.grid
	if g == nil {
		gain, gpu = b.scorePlainly(n, p, unstranded)
		return gain, gpu, nil
	}

	// The sums are exact, so the descent is that of taking the CPU plus that of the one pool.
	k := g.kindOf(n.key, n.model)
	before, r := g.rowOf(k, n.cpu), g.rowOf(k, n.cpu-p.cpu)
	byCPU := before.onCPU(n, r)
	if p.count == 0 {
		return byCPU + unstranded, -1, nil
	}
	gain = math.Inf(-1)
	if p.count <= int(n.idles) {
		gain, gpu = ((byCPU+r.onIdle(n, p))+unstranded)-b.sliver[Whole-p.milli], n.firstIdle()
	}
	for _, part := range &n.parts {
		free := part.free()
		if free < p.milli {
			break
		}
		descent := byCPU + (r.ofPart(free) - r.ofPart(free-p.milli)) // a method for this would cost a fifth
		g := (descent + unstranded) + (b.sliver[free] - b.sliver[free-p.milli])
		best, this, thisGPU := math.Float64bits(gain), math.Float64bits(g), part.gpu()
		if oneIf(g > gain)|oneIf(g == gain)&oneIf(thisGPU < gpu) != 0 { // conditional moves, not a branch
			best, gpu = this, thisGPU
		}
		gain = math.Float64frombits(best)
	}
	return gain, gpu, nil
}

// scorePlainly tries each placement on a copy of n.
func (b *Balance) scorePlainly(n *Node, p *Pod, unstranded float64) (gain float64, gpu int) {
	fragmented := b.table.Fragmentation(n)
	gainOn := func(gpu, free int) float64 {
		after := *n
		after.take(p, gpu)
		descent := fragmented - b.table.Fragmentation(&after)
		return (descent + unstranded) + (b.sliver[free] - b.sliver[free-p.milli])
	}
	if p.count == 0 {
		return gainOn(-1, 0), -1
	}
	gain, gpu = math.Inf(-1), -1
	if n.idles > 0 {
		gpu = n.firstIdle()
		gain = gainOn(gpu, Whole)
	}
	for _, part := range n.used() {
		if part.free() < p.milli {
			break
		}
		if g := gainOn(part.gpu(), part.free()); g > gain || g == gain && part.gpu() < gpu {
			gain, gpu = g, part.gpu()
		}
	}
	return gain, gpu
}

// stranded returns the part of free GPU for which there is too little CPU.
func (b *Balance) stranded(cpu int64, free int) float64 {
	if b.cpuPerGPU == 0 {
		return 0
	}
	short := float64(free) - float64(cpu)/b.cpuPerGPU
	return keepIf(short > 0, short)
}

// cpuPerGPU returns the CPU that the GPU pods ask for, over the GPU that they ask for.
func (l plainList) cpuPerGPU() float64 {
	var cpu, gpu float64
	for i := range l {
		if e := &l[i]; e.Pod.count > 0 {
			cpu += float64(e.Freq * float64(e.Pod.cpu))
			gpu += float64(e.Freq * float64(e.Pod.milli) * float64(e.Pod.count))
		}
	}
	if gpu == 0 {
		return 0
	}
	return cpu / gpu
}

// slivers returns the charge for a partly used GPU, by its free thousandths: those,
// times the weight, times the chance that a run of shared pods has none that fits.
func (l plainList) slivers() (charge [Whole + 1]float64) {
	var byShare [Whole]float64
	var shared float64
	for i := range l {
		if e := &l[i]; e.Pod.Shared() {
			byShare[e.Pod.milli] += e.Freq
			shared += e.Freq
		}
	}
	tooLarge, noneFits := shared, 1.0
	for free, freq := range &byShare {
		if freq > 0 {
			tooLarge, noneFits = tooLarge-freq, 1
			for range sliverExponent {
				noneFits *= tooLarge / shared
			}
		}
		charge[free] = float64(sliverWeight*free) * noneFits
	}
	return charge
}
