package frag

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/schedkern/schedkern/kernels"
)

// A Skyline holds the minimal pods of a list: those than which no other pod
// asks for less. It gives an all-or-nothing measure of fragmentation that needs
// no frequencies and ignores models. The zero Skyline is that of no pods.
type Skyline struct {
	minimal []Pod
	order   []int // scratch

	// stairs holds the minimal pods of each count that a node could meet. As their
	// CPU rises, their milli falls.
	stairs [kernels.MaxGPUs + 1][]Pod
}

// NewSkyline returns the skyline of pods. Of equal requests, it keeps the first.
// More than [kernels.MaxItems] are refused with [kernels.ErrTooLarge].
func NewSkyline(pods []Pod) (*Skyline, error) {
	s := new(Skyline)
	if err := s.Reset(pods); err != nil {
		return nil, err
	}
	return s, nil
}

// Reset is [NewSkyline] in the memory of s.
func (s *Skyline) Reset(pods []Pod) error {
	if len(pods) > kernels.MaxItems {
		return fmt.Errorf("%w: %d pods, MaxItems is %d", kernels.ErrTooLarge, len(pods), kernels.MaxItems)
	}
	s.minimal, s.order = s.minimal[:0], s.order[:0]
	for i := range pods {
		s.order = append(s.order, i)
	}
	slices.SortFunc(s.order, func(a, b int) int { return cmp.Or(compareRequests(&pods[a], &pods[b]), a-b) })

	// Only an earlier pod can hide a later one, and it asks for no more CPU.
	var fewest [Whole + 1]uint // by milli: the least count of a kept pod within it
	for milli := range fewest {
		fewest[milli] = math.MaxUint
	}
	for _, i := range s.order {
		p := &pods[i]
		if count := uint(p.count); count < fewest[p.milli] {
			s.minimal = append(s.minimal, *p)
			for milli := p.milli; milli <= Whole && count < fewest[milli]; milli++ {
				fewest[milli] = count
			}
		}
	}
	s.buildStairs()
	return nil
}

func (s *Skyline) buildStairs() {
	for count := range s.stairs {
		s.stairs[count] = s.stairs[count][:0]
	}
	for _, p := range s.minimal {
		if p.count < len(s.stairs) {
			s.stairs[p.count] = append(s.stairs[p.count], p)
		}
	}
}

// AppendPods appends the minimal pods, by ascending CPU, milli and count.
func (s *Skyline) AppendPods(dst []Pod) []Pod { return append(dst, s.minimal...) }

// Fragmentation returns 0 if some pod fits n, and otherwise all n's free GPU.
func (s *Skyline) Fragmentation(n *Node) int {
	for _, pods := range s.stairs[:n.idles+n.partial+1] {
		// The last pod for which there is CPU asks least of the GPUs.
		if i := sort.Search(len(pods), func(i int) bool { return pods[i].cpu > n.cpu }); i > 0 && n.gpusFit(&pods[i-1]) {
			return 0
		}
	}
	return n.Total()
}
