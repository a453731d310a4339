package replay

import (
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A nodeSet has a bit for each rank.
type nodeSet []uint64

func wordsFor(nodes int) int { return (nodes + blockSize - 1) / blockSize }

func (s nodeSet) add(rank int)    { s[uint(rank)/blockSize] |= 1 << (uint(rank) % blockSize) }
func (s nodeSet) remove(rank int) { s[uint(rank)/blockSize] &^= 1 << (uint(rank) % blockSize) }

func (s nodeSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// nth returns member i in rank order, or -1.
func (s nodeSet) nth(i int) int {
	for at, word := range s {
		if n := bits.OnesCount64(word); i >= n || i < 0 {
			i -= n
			continue
		}
		for range i {
			word &= word - 1
		}
		return at*blockSize + bits.TrailingZeros64(word)
	}
	return -1
}

// amounts holds what decides whether a pod fits: CPU, memory and GPU. A node's GPU
// is that of all its idle devices together, or else of its freest one.
type amounts [3]int64

func (p *Pod) amounts() amounts { return amounts{p.cpu, p.memory, int64(p.Demand())} }

func (n *Node) amounts() amounts {
	if n.pods == maxPods {
		return amounts{-1, -1, -1}
	}
	return amounts{n.cpu, n.memory, max(int64(n.idle)*frag.Whole, int64(n.largest))}
}

// maxThresholds is the most for each resource. More leave fewer nodes between two
// of them, and cost more for each placement.
const maxThresholds = 64

// thresholdsOf returns, for each resource, the amounts that the shapes ask for, or
// an even sample of them from the least to the most. It tells each shape where it lies.
func thresholdsOf(shapes []Pod) (thresholds [len(amounts{})][]int64) {
	for r := range thresholds {
		asked := make([]int64, len(shapes))
		for i := range shapes {
			asked[i] = shapes[i].amounts()[r]
		}
		slices.Sort(asked)
		asked = slices.Compact(asked)
		for i, n := 0, min(len(asked), maxThresholds); i < n; i++ {
			thresholds[r] = append(thresholds[r], asked[i*(len(asked)-1)/max(n-1, 1)])
		}
		for i := range shapes {
			above, exact := slices.BinarySearch(thresholds[r], shapes[i].amounts()[r])
			if shapes[i].above[r], shapes[i].below[r] = uint8(above), uint8(above); !exact {
				shapes[i].below[r]--
			}
		}
	}
	return thresholds
}

// A feasibility finds the nodes that a pod fits, 64 at a time. It is a bitmap
// index: for each threshold of each resource it has the set of the nodes with that
// much free. A node is looked at only if it lies between the same two thresholds as the pod.
type feasibility struct {
	thresholds [len(amounts{})][]int64
	sets       [len(amounts{})][]nodeSet // by threshold
	reached    [][len(amounts{})]uint8   // by rank: how many thresholds
	accepted   []nodeSet                 // by list of models; nil until it is needed
	words      []uint64                  // the memory of sets
}

// maxModelLists bounds the memory of accepted. Lists past it share one set.
const maxModelLists = 256

func (f *feasibility) reset(w *workload, nodes []Node) {
	n := wordsFor(len(nodes))
	f.thresholds, f.reached = w.thresholds, scratch.Resized(f.reached, len(nodes))
	f.words, f.accepted = scratch.Zeroed(f.words, len(f.sets)*maxThresholds*n), scratch.Zeroed(f.accepted, maxModelLists+1)
	for r, thresholds := range f.thresholds {
		sets := f.sets[r][:0]
		for i := range thresholds {
			sets = append(sets, f.words[(r*maxThresholds+i)*n:][:n])
		}
		for rank := range nodes {
			reached, _ := slices.BinarySearch(thresholds, nodes[rank].amounts()[r]+1)
			if f.reached[rank][r] = uint8(reached); reached > 0 {
				sets[reached-1].add(rank)
			}
		}
		for i := len(sets) - 1; i > 0; i-- {
			for at, word := range sets[i] {
				sets[i-1][at] |= word
			}
		}
		f.sets[r] = sets
	}
}

// shrink takes in that a node has less free than it had.
func (f *feasibility) shrink(rank int, n *Node) {
	for r, free := range n.amounts() {
		thresholds, sets, i := f.thresholds[r], f.sets[r], int(f.reached[rank][r])-1
		for ; i >= 0 && free < thresholds[i]; i-- {
			sets[i].remove(rank)
		}
		f.reached[rank][r] = uint8(i + 1)
	}
}

// find sets dst to the nodes that p fits.
func (f *feasibility) find(dst nodeSet, p *Pod, nodes []Node) {
	n := len(dst)
	maybe := func(r int) nodeSet { return f.sets[r][p.below[r]][:n] }
	surely := func(r int) nodeSet { return f.sets[r][p.above[r]][:n] }
	accepted, cpu, memory, gpu := f.acceptedBy(p, nodes)[:n], maybe(0), maybe(1), maybe(2)
	for at := range dst {
		dst[at] = accepted[at] & cpu[at] & memory[at] & gpu[at]
	}
	if p.below == p.above {
		return
	}
	cpu, memory, gpu = surely(0), surely(1), surely(2)
	for at, word := range dst {
		for rest := word &^ (cpu[at] & memory[at] & gpu[at]); rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros64(rest)
			dst[at] &^= nodes[at*blockSize+bit].lacks(p) << bit
		}
	}
}

func (f *feasibility) acceptedBy(p *Pod, nodes []Node) nodeSet {
	set := &f.accepted[min(p.modelList, maxModelLists)]
	if *set == nil || p.modelList >= maxModelLists {
		*set = scratch.Zeroed(*set, wordsFor(len(nodes)))
		for rank := range nodes {
			if p.accepts[nodes[rank].model] {
				set.add(rank)
			}
		}
	}
	return *set
}
