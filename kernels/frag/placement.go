package frag

import "github.com/schedkern/schedkern/kernels/frag/internal/fragasm"

// A Placement is the score of a pod on a node and the GPU that earns it, or
// the reason why the pod cannot go there. The zero Placement is [ErrNoFit].
type Placement struct {
	// code is score+1 above a byte for the GPU's tag, so that of two placements
	// on one node the better has the greater code. Refusals are below all of those.
	code int32
}

// noGPU is the tag of a pod that takes none.
const noGPU = fragasm.NoGPU

// The codes that hold no score.
const (
	undecided = fragasm.Undecided // an estimate fell too near a step; never leaves the package
	noFit     = fragasm.NoFit
	noAccess  = noFit + 1
	badPod    = noFit + 2
)

const scoreShift = fragasm.ScoreShift

func placed(score, tag int) Placement { return Placement{int32((score+1)<<scoreShift + tag)} }

// Score returns 0 to 100, where higher is better and 50 means that the
// fragmentation stays about the same. It returns -1 for a refusal.
func (p Placement) Score() int { return int(p.code>>scoreShift) - 1 }

// GPU returns the index of the first GPU that the pod takes, which for a shared
// pod is the only one; [Node.AppendGPUs] lists them all. It returns -1 for a
// refusal and for a pod that takes none.
func (p Placement) GPU() int {
	if p.Score() < 0 {
		return -1
	}
	return lastGPU - int(uint8(p.code))
}

// Err returns [ErrBadPod], [ErrNoAccess] or [ErrNoFit] for a refusal, or nil.
func (p Placement) Err() error {
	switch p.code {
	case noFit:
		return ErrNoFit
	case noAccess:
		return ErrNoAccess
	case badPod:
		return ErrBadPod
	}
	return nil
}
