package sequences

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

var fragPods = []fragref.Pod{
	{CPU: 2}, {CPU: 1, Milli: 300, Count: 1}, {CPU: 2, Milli: 500, Count: 1, Model: "A"},
	{CPU: 4, Milli: 700, Count: 1}, {CPU: 4, Milli: 1000, Count: 1}, {CPU: 8, Milli: 1000, Count: 2, Model: "B"},
}

func fragPod(p fragref.Pod) *frag.Pod {
	pod := must(frag.NewPod(p.CPU, p.Milli, p.Count, p.Model))
	return &pod
}

type fragCall struct {
	Method    string
	Node, Pod int
	GPU, Free int
}

// A fragPair is a cluster and its nodes as the reference takes them.
type fragPair struct {
	cluster *frag.Cluster
	nodes   []fragref.Node
	typical []fragref.Entry
}

func newFragPair(seed int) *fragPair {
	p := new(fragPair)
	var entries []frag.Entry
	for i, pod := range fragPods {
		freq := float64((seed>>i)%4) / 16
		p.typical, entries = append(p.typical, fragref.Entry{Pod: pod, Freq: fragref.Number(freq)}), append(entries, frag.Entry{Pod: *fragPod(pod), Freq: freq})
	}
	p.cluster = must(frag.NewCluster(must(frag.NewTable(entries)), p.idleNodes(3), setFor(seed)))
	return p
}

// idleNodes replaces the model's nodes, and returns them for the cluster.
func (p *fragPair) idleNodes(n int) (nodes []frag.Node) {
	p.nodes = nil
	for i := range n {
		node := fragref.Node{CPU: 16, GPUs: slices.Repeat([]int{frag.Whole}, 1+i%4), Model: []string{"A", "B"}[i%2]}
		p.nodes, nodes = append(p.nodes, node), append(nodes, must(frag.NewNode(node.CPU, node.GPUs, node.Model)))
	}
	return nodes
}

func (p *fragPair) do(c fragCall) error {
	var err error
	switch i := c.Node % len(p.nodes); c.Method {
	case "Place":
		err = p.place(fragPods[c.Pod])
	case "SetFree":
		node, model := must(p.cluster.Node(i)), &p.nodes[i]
		if c.GPU < len(model.GPUs) {
			model.GPUs[c.GPU] = c.Free
		}
		model.CPU += 3
		node.SetCPU(model.CPU)
		err = errors.Join(refusedUnless(c.GPU < len(model.GPUs), node.SetFree(c.GPU, c.Free)), p.cluster.Set(i, &node))
	case "Load":
		p.idleNodes(1 + c.Node)
		p.nodes[c.GPU%len(p.nodes)].GPUs[0] = c.Free
		err = p.cluster.Load(len(p.nodes), func(i int) (int64, []int, string, error) {
			return p.nodes[i].CPU, p.nodes[i].GPUs, p.nodes[i].Model, nil
		})
	case "Reset":
		err = p.cluster.Reset(p.idleNodes(1 + c.Node))
	}
	for i, got := range p.cluster.AppendFragmentations(nil) {
		if want := must(fragref.Amount(fragref.MeasureIn{Node: p.nodes[i], Typical: p.typical})).Score; math.Abs(got-want) > 1e-8 {
			return fmt.Errorf("node %d has fragmentation %v, want %v", i, got, want)
		}
	}
	return errors.Join(err, same(p.cluster.Len(), len(p.nodes)))
}

// place puts a pod on the best node, if there is one.
func (p *fragPair) place(pod fragref.Pod) error {
	wantNode, want := -1, fragref.ScoreOut{Score: -1}
	for i, node := range p.nodes {
		if out, err := fragref.Score(fragref.ScoreIn{Node: node, Pod: pod, Typical: p.typical}); err == nil && out.Score > want.Score {
			wantNode, want = i, out
		}
	}
	node, best := p.cluster.Best(fragPod(pod))
	if err := same([]int{node, best.Score()}, []int{wantNode, want.Score}); err != nil || node < 0 {
		return err
	}
	p.nodes[node].CPU -= pod.CPU
	for _, gpu := range want.GPUs {
		p.nodes[node].GPUs[gpu] -= pod.Milli
	}
	return p.cluster.Place(node, fragPod(pod), best.GPU())
}

func TestFragCluster(t *testing.T) {
	follow(t, "Cluster", fields{
		"Method": methods("Reset", "Load", "Place", "Place", "SetFree"),
		"Node":   gen.IntRange(0, 17),
		"Pod":    gen.IntRange(0, len(fragPods)-1),
		"GPU":    gen.IntRange(0, 3),
		"Free":   gen.OneGenOf(gen.OneConstOf(0, 500, frag.Whole), gen.IntRange(0, frag.Whole)),
	}, func(seed int) func(fragCall) error { return newFragPair(seed).do })
}

type censusCall struct {
	Method      string
	Pod, Copies int
}

// The model is the list of pods that were added.
func TestFragCensus(t *testing.T) {
	follow(t, "Census", fields{
		"Method": methods("Reset", "Add", "Add"),
		"Pod":    gen.IntRange(0, len(fragPods)-1),
		"Copies": gen.IntRange(0, 3),
	}, func(seed int) func(censusCall) error {
		in := fragref.TypicalIn{CPUPods: seed%2 == 0, Threshold: seed % 101, Step: 1, GPUWeight: float64(seed%3) / 10}
		census := must(frag.NewCensus(frag.Recipe{CPUPods: in.CPUPods, Threshold: in.Threshold, Step: in.Step, GPUWeight: in.GPUWeight}))
		return func(c censusCall) (err error) {
			if c.Method == "Reset" {
				census.Reset()
				in.Pods = nil
			} else if err = refusedUnless(c.Copies > 0, census.Add(fragPod(fragPods[c.Pod]), c.Copies)); c.Copies > 0 {
				in.Pods = append(in.Pods, fragref.Run{Pod: fragPods[c.Pod], Repeat: &c.Copies})
			}
			categories := census.Categories()
			got := fragref.TypicalOut{Categories: categories[:]}
			for _, e := range census.AppendTypical(nil) {
				pod := fragref.Pod{CPU: e.Pod.CPU(), Milli: e.Pod.Milli(), Count: e.Pod.GPUs(), Model: e.Pod.Models()}
				got.Typical = append(got.Typical, fragref.Entry{Pod: pod, Freq: fragref.Number(e.Freq)})
			}
			return errors.Join(err, same(got, must(fragref.Typical(in))))
		}
	})
}
