package kube

// fewPods is the most pods that are ranked by insertion.
const fewPods = 16

// rankFirst reorders pods, which are in index order, so that the k most important
// come first, in order of importance and then of index.
func (p *Preemptor) rankFirst(n *Node, pods []int, k int) {
	if k > fewPods {
		p.sorter.Sort(pods, n.start)
		p.sorter.Sort(pods, n.class)
		return
	}
	class, start := n.class, n.start[:len(n.class)]
	for i := 1; i < len(pods) && k > 0; i++ {
		pod, place := pods[i], min(i, k)
		r := rank{class[pod], start[pod]}
		pods[i] = pods[place]
		for ; place > 0; place-- {
			other := pods[place-1]
			if !r.before(rank{class[other], start[other]}) {
				break
			}
			pods[place] = other
		}
		pods[place] = pod
	}
}

// appendMerged merges two ranked lists of pods. On a tie, a goes first.
func (n *Node) appendMerged(dst, a, b []int) []int {
	for len(a) > 0 && len(b) > 0 {
		if n.rank(b[0]).before(n.rank(a[0])) {
			dst, b = append(dst, b[0]), b[1:]
		} else {
			dst, a = append(dst, a[0]), a[1:]
		}
	}
	return append(append(dst, a...), b...)
}
