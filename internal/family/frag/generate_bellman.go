package frag

import (
	"slices"

	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/props/draw"
)

// maxSteps keeps the searches of a generated case quick, and far within their budgets.
const maxSteps = 100_000

func drawBellman(s *draw.Source) fragref.BellmanIn {
	d := newDrawer(s)
	in := fragref.BellmanIn{
		Nodes:   draw.List(s, draw.OneOf(s, 0, 1, 1, 2), 70, func(int) fragref.Node { return d.node() }),
		Typical: d.typical(70),
	}
	// Above a weight of 1, values grow with depth, and the tolerance does not.
	if sum := fragref.Number(weight(in.Typical)); sum > 1.5 {
		for i, e := range in.Typical {
			if counts(e) {
				in.Typical[i].Freq /= sum
			}
		}
	}
	// A node one pod further on would find its state in a table wrongly shared.
	if len(in.Nodes) > 0 && len(in.Typical) > 0 && s.Chance(0.3) {
		in.Nodes = append(in.Nodes, onePodOn(in.Nodes[0], draw.OneOf(s, in.Typical...).Pod))
	}
	for i := range in.Nodes {
		for n := &in.Nodes[i]; !quick(in, *n); {
			if n.CPU > 1000 {
				n.CPU = min(n.CPU/2, 16000)
			} else {
				in.Typical = in.Typical[:len(in.Typical)*3/4]
			}
		}
	}
	return in
}

// quick reports whether a node's search stays within its part of maxSteps.
func quick(in fragref.BellmanIn, n fragref.Node) bool {
	limit := maxSteps / len(in.Nodes) / max(len(in.Typical), 16)
	return countPaths(in.Typical, n.CPU, n.Total(), 1, limit) <= limit
}

func onePodOn(n fragref.Node, p fragref.Pod) fragref.Node {
	n.CPU, n.GPUs = max(n.CPU, p.CPU)-p.CPU, slices.Sorted(slices.Values(n.GPUs))
	first, _ := slices.BinarySearch(n.GPUs, p.Milli)
	for j := first; j < len(n.GPUs) && j-first < p.Count; j++ {
		n.GPUs[j] -= p.Milli
	}
	return n
}

// countPaths bounds the states that a search expands, by counting them as if it
// had no table and a pod could use any free GPU. It stops once it is past limit.
func countPaths(typical []fragref.Entry, cpu int64, total int, probability float64, limit int) int {
	if float64(total)*probability < 1 {
		return 0
	}
	paths := 1
	for _, e := range typical {
		if paths <= limit && counts(e) && e.CPU <= cpu && e.Count <= total {
			paths += countPaths(typical, cpu-e.CPU, total-e.Milli*e.Count, probability*float64(e.Freq), limit-paths)
		}
	}
	return paths
}
