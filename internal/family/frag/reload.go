package frag

import (
	"cmp"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// reloading adds reload and read to an operation. Of the loaded sample, a reload's
// timed part uses only the table; the nodes and pods serve its check.
func reloading(op family.Operation[sample], reload func(*sample, *loaded) family.Op, read func(*sample) func() float64) family.Operation[sample] {
	op.Reload = func(s sample) (family.Op, error) { return onLoaded(&s, isa.Best, reload) }
	op.Read = func(s sample) func() float64 { return read(&s) }
	return op
}

func measureEachReload(s *sample, fast *loaded) family.Op {
	var node frag.Node
	var got float64
	return inTurn(len(s.nodes), func(i int) family.Op {
		table, n := fast.table, &s.nodes[i]
		return family.Checked(func() error {
			err := node.Load(n.CPU, n.GPUs, n.Model)
			got = table.Fragmentation(&node)
			return err
		}, func() error { return s.checkMeasure(i, got) })
	})
}

func scoreEachReload(s *sample, fast *loaded) family.Op {
	var node frag.Node
	var pod frag.Pod
	var got frag.Placement
	return inTurn(len(s.nodes), func(i int) family.Op {
		table, n, p := fast.table, &s.nodes[i], &s.pods[i]
		return family.Checked(func() error {
			if err := node.Load(n.CPU, n.GPUs, n.Model); err != nil {
				return err
			}
			err := pod.Load(p.CPU, p.Milli, p.Count, p.Model)
			got = table.Score(&node, &pod)
			return err
		}, func() error {
			answer := caseScore(&fast.nodes[i], &fast.pods[i], got)
			return cmp.Or(sameScore(answer, s.score(i, i)), s.checkRecorded(answer))
		})
	})
}

func scoreAllReload(s *sample, fast *loaded) family.Op {
	var pod frag.Pod
	var got []frag.Placement
	cluster, err := frag.NewCluster(fast.table, nil, isa.Best)
	return inTurn(len(s.pods), func(i int) family.Op {
		p := &s.pods[i]
		return family.Checked(func() error {
			if err := cmp.Or(err, loadNodes(cluster, s.nodes)); err != nil {
				return err
			}
			err := pod.Load(p.CPU, p.Milli, p.Count, p.Model)
			got = cluster.AppendScores(got[:0], &pod)
			return err
		}, func() error { return s.checkScores(fast, i, got) })
	})
}

func loadNodes(cluster *frag.Cluster, nodes []fragref.Node) error {
	return cluster.Load(len(nodes), func(i int) (int64, []int, string, error) {
		n := &nodes[i]
		return n.CPU, n.GPUs, n.Model, nil
	})
}

func measureEachRead(s *sample) func() float64 {
	next := 0
	return func() float64 { return float64(readNode(&s.nodes[advance(&next, len(s.nodes))])) }
}

func scoreEachRead(s *sample) func() float64 {
	next := 0
	return func() float64 {
		i := advance(&next, len(s.nodes))
		return float64(readNode(&s.nodes[i]) + readPod(&s.pods[i]))
	}
}

func scoreAllRead(s *sample) func() float64 {
	next := 0
	return func() float64 {
		sum := readPod(&s.pods[advance(&next, len(s.pods))])
		for i := range s.nodes {
			sum += readNode(&s.nodes[i])
		}
		return float64(sum)
	}
}

// advance returns *next, and moves it on through 0 to n-1.
func advance(next *int, n int) int {
	i := *next
	if *next++; *next == n {
		*next = 0
	}
	return i
}

func readNode(n *fragref.Node) int64 {
	sum := n.CPU
	for _, free := range n.GPUs {
		sum += int64(free)
	}
	return sum
}

func readPod(p *fragref.Pod) int64 { return p.CPU + int64(p.Milli) + int64(p.Count) }
