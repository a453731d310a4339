package replay

import (
	"math"
	"math/bits"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A view is the cluster as pods of one shape see it. A placement changes one
// node, and a view catches up only when its shape next arrives.
//
// Nodes are taken in blocks of 64 ranks, so that a word can mark those of a block
// that have changed, and one AND drop those that were infeasible before. Since no
// pod leaves, they stay so.
type view struct {
	shape  int32
	scorer *scored // whose the scores are
	seen   int     // placements

	blocks []block
	scores []int16 // by rank; only those of feasible nodes are kept up
	count  int     // feasible nodes

	// No block has a better score than ceiling, and none before first has it.
	ceiling, first int
}

const blockSize = 64

// Scores are kept narrow because reading them is what misses the cache on a large
// cluster. One that does not fit is marked wide, and asked for again when needed.
const wide = math.MinInt16

func narrow(score int) int16 {
	if score != int(int16(score)) {
		return wide
	}
	return int16(score)
}

type block struct {
	feasible uint64
	leader   uint64 // the bit of the first node with the best score, or 0
	best     int
}

// reset takes the view back to before the first placement, when nodes of one kind are alike.
func (v *view) reset(s *simulator, shape int32, scorer *scored) {
	v.shape, v.scorer, v.seen, v.count = shape, scorer, 0, 0
	v.blocks = scratch.Resized(v.blocks, len(s.changed))
	clear(v.blocks)
	v.ceiling, v.first = math.MinInt, 0
	v.scores = scratch.Resized(v.scores, len(s.nodes))
	p := &s.workload.shapes[shape]
	for i := range s.kinds {
		kind := &s.kinds[i]
		if !kind.empty.Fits(p) {
			continue
		}
		v.count += len(kind.ranks)
		score, _ := scorer.score(&kind.empty, p)
		for _, rank := range kind.ranks {
			v.blocks[rank/blockSize].feasible |= 1 << (rank % blockSize)
			v.scores[rank] = narrow(score)
		}
	}
	for i := range v.blocks {
		v.elect(s, i, v.blocks[i].feasible)
	}
}

// catchUp looks again at the nodes that have changed since the view last did.
func (v *view) catchUp(s *simulator) {
	if v.seen == len(s.placed) {
		return
	}
	news := s.placed[v.seen:]
	v.seen = len(s.placed)
	marks := s.changed
	for _, rank := range news {
		marks.add(int(rank))
	}
	for i, changed := range marks {
		if changed &= v.blocks[i].feasible; changed != 0 {
			v.update(s, i, changed)
		}
	}
	clear(marks)
}

func (v *view) update(s *simulator, i int, changed uint64) {
	b, p := &v.blocks[i], &s.workload.shapes[v.shape]
	nodes, lost := s.nodes[i*blockSize:], uint64(0)
	for rest := changed; rest != 0; rest &= rest - 1 {
		at := bits.TrailingZeros64(rest)
		lost |= nodes[at].lacks(p) << at
	}
	b.feasible &^= lost
	v.count -= bits.OnesCount64(lost)
	for rest := changed &^ lost; rest != 0; rest &= rest - 1 {
		at := bits.TrailingZeros64(rest)
		score, _ := v.scorer.score(&nodes[at], p)
		v.scores[i*blockSize+at] = narrow(score)
	}
	// A leader that has not changed can lose only to a node that has.
	candidates := changed | b.leader
	if changed&b.leader != 0 {
		candidates = b.feasible
	}
	v.elect(s, i, candidates&b.feasible)
}

// elect makes the best of the candidates the leader of block i.
func (v *view) elect(s *simulator, i int, candidates uint64) {
	leader, best := candidates&-candidates, math.MinInt
	for rest := candidates; rest != 0; rest &= rest - 1 {
		rank := i*blockSize + bits.TrailingZeros64(rest)
		score := int(v.scores[rank])
		if score == wide {
			score, _ = v.scorer.score(&s.nodes[rank], &s.workload.shapes[v.shape])
		}
		if score > best {
			leader, best = rest&-rest, score
		}
	}
	v.blocks[i].leader, v.blocks[i].best = leader, best
	if best > v.ceiling || (best == v.ceiling && i < v.first) {
		v.ceiling, v.first = best, i
	}
}

// best returns the lowest rank that has the highest score, or -1 if no node is feasible.
func (v *view) best() int {
	if v.count == 0 {
		return -1
	}
	for {
		// Ties are the norm, so another block usually reaches the ceiling still.
		for ; v.first < len(v.blocks); v.first++ {
			if b := &v.blocks[v.first]; b.best == v.ceiling && b.leader != 0 {
				return v.first*blockSize + bits.TrailingZeros64(b.leader)
			}
		}
		v.ceiling, v.first = math.MinInt, 0
		for i := range v.blocks {
			v.ceiling = max(v.ceiling, v.blocks[i].best)
		}
	}
}
