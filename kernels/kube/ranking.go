package kube

import (
	"math"
	"math/bits"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A key is a pod's place in the order of importance, as nearly as one word can give
// it. From the top, it has the priority's complement, as many leading bits of the
// start as there is room for, and the pod's index. So the greatest key is the least
// important, except among close keys: those that differ only in the index.
type key uint64

// leastKeyAt returns the least key that a pod of the priority can have.
func leastKeyAt(priority int32) key { return key(uint32(priority)^math.MaxInt32) << 32 }

// A ranking gives out pods from the least important up, and orders only as many as
// are taken. It is a tournament tree, which takes no branch on the order of its keys.
type ranking struct {
	tree  []key // node i holds the greater of nodes 2i and 2i+1
	close []key // those that were taken out together and not yet given, the next one last
}

// leaves has each pod's key, or 0 for a pod that is not in the ranking. Their number
// is a power of two.
func (r *ranking) leaves() []key { return r.tree[len(r.tree)/2:] }

// resize makes room for the pods of n, of which there is at least one.
func (r *ranking) resize(n *Node) {
	r.tree = scratch.Resized(r.tree, 2<<bits.Len(uint(len(n.pods)-1)|1))
	r.close = slices.Grow(r.close[:0], len(n.pods))
}

// fillKeys sets the leaves to the keys of all pods.
func fillKeys(leaves []key, n *Node) {
	earliest := n.earliest
	stretch := key(1) << bits.LeadingZeros64(uint64(n.latest-earliest)) // takes the latest start to the top bit
	startBits := key(1<<32 - int64(len(leaves)))
	clear(leaves[len(n.pods):])
	leaves = leaves[:len(n.pods)]
	for i, pod := range n.pods {
		start := key(pod.Start-earliest) * stretch
		leaves[i] = leastKeyAt(pod.Priority) | start>>32&startBits | key(i)
	}
}

// build fills the tree above the leaves, two levels at a time.
func (r *ranking) build() {
	for tree := r.tree; len(tree) >= 8; tree = tree[:len(tree)/4] {
		buildTwoLevels(tree)
	}
	r.tree[1] = max(r.tree[2], r.tree[3])
}

func buildTwoLevels(tree []key) {
	for i := len(tree) - 1; i > 3 && i > len(tree)/2; i -= 4 {
		left, right := max(tree[i-3], tree[i-2]), max(tree[i-1], tree[i])
		tree[(i-2)>>1], tree[i>>1], tree[i>>2] = left, right, max(left, right)
	}
}

// next returns the least important pod that is left, or -1 if its key is below least.
func (r *ranking) next(n *Node, least key) int {
	indexBits := key(len(r.tree)/2 - 1)
	if len(r.close) == 0 {
		k := r.tree[1]
		if k < least {
			return -1
		}
		if k^pop(r.tree) > indexBits {
			return int(k & indexBits)
		}
		r.takeClose(n, k)
	}
	last := len(r.close) - 1
	k := r.close[last]
	r.close = r.close[:last]
	return int(k & indexBits)
}

// pop takes out the greatest key, and returns the greatest that is left.
func pop(tree []key) (winner key) {
	leaves := key(len(tree) / 2)
	for i := leaves + tree[1]&(leaves-1); i > 1; i /= 2 {
		tree[i] = winner
		winner = max(winner, tree[i^1])
	}
	tree[1] = winner
	return winner
}

// takeClose lists a key that was just taken out with all that are close to it.
func (r *ranking) takeClose(n *Node, k key) {
	indexBits := key(len(r.tree)/2 - 1)
	for r.close = append(r.close, k); k^r.tree[1] <= indexBits; pop(r.tree) {
		r.close = append(r.close, r.tree[1])
	}
	slices.Reverse(r.close) // to index order, which is right if the pods are equal
	n.sortExactly(r.close, indexBits)
}

// sortExactly puts the keys of the more important pods first.
func (n *Node) sortExactly(keys []key, indexBits key) {
	slices.SortFunc(keys, func(a, b key) int { return n.compare(int(a&indexBits), int(b&indexBits)) })
}

// fewPods is the most pods that are worth selecting one by one.
const fewPods = 16

// moveFirst moves the keys of the count most important pods to the front. There are
// more keys than that.
func (n *Node) moveFirst(keys []key, count int, indexBits key) {
	if count == 0 {
		return
	}
	if count <= fewPods {
		for i := range count + 1 {
			least, rest := keys[i], keys[i+1:]
			for j, k := range rest {
				least, rest[j] = min(least, k), max(least, k)
			}
			keys[i] = least
		}
		if keys[count-1]^keys[count] > indexBits {
			return
		}
	}
	n.sortExactly(keys, indexBits)
}
