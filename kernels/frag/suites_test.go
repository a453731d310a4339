package frag_test

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// In the suites' models, "gpu" counts whole devices.
var wholeGPUs = props.Shape{Resources: []string{"cpu", "gpu"}, Max: 64}

func freeNode(n props.Node) frag.Node {
	free := n.Free()
	gpus := make([]int, n.Capacity["gpu"])
	for gpu := range max(free["gpu"], 0) {
		gpus[gpu] = frag.Whole
	}
	return check.Must(frag.NewNode(free["cpu"], gpus, ""))
}

func wholePod(request props.Resources) *frag.Pod {
	count := int(request["gpu"])
	p := check.Must(frag.NewPod(request["cpu"], min(count, 1)*frag.Whole, count, ""))
	return &p
}

var suiteTable = check.Must(frag.NewTable([]frag.Entry{
	{Pod: *wholePod(props.Resources{"cpu": 4}), Freq: 0.25},
	{Pod: *wholePod(props.Resources{"cpu": 8, "gpu": 2}), Freq: 0.25},
	{Pod: check.Must(frag.NewPod(2, 500, 1, "")), Freq: 0.5},
}))

func drawNode(s *draw.Source) frag.Node {
	return check.Must(frag.NewNode(s.Int64(0, 16), draw.List(s, 0, 8, func(int) int { return s.Int(0, frag.Whole) }), ""))
}

func TestFilterSuite(t *testing.T) {
	props.Test(t, props.Filter[props.Offer]{Shape: wholeGPUs, Fits: func(o props.Offer) (bool, error) {
		n := freeNode(o.Node)
		return n.Fits(wholePod(o.Request)), nil
	}})
}

func TestCountSuite(t *testing.T) {
	const most = 100
	props.Test(t, props.Count[props.Offer]{Shape: wholeGPUs, Cap: most, Count: func(o props.Offer) (count int64, _ error) {
		for n, p := freeNode(o.Node), wholePod(o.Request); count < most && n.Place(p, 0) == nil; {
			count++
		}
		return count, nil
	}}, props.Cases(500))
}

// The score follows fragmentation, so it neither packs nor spreads.
func TestScoreSuite(t *testing.T) {
	props.Test(t, props.Score[props.Offer]{Shape: wholeGPUs, Max: 100, Score: func(o props.Offer) (float64, error) {
		n := freeNode(o.Node)
		best := suiteTable.Score(&n, wholePod(o.Request))
		return float64(best.Score()), best.Err()
	}})
}

func TestPlacementSuite(t *testing.T) {
	props.Test(t, props.Placement[props.Batch]{Shape: wholeGPUs, Place: func(b props.Batch) (map[string]string, error) {
		var nodes []frag.Node
		for _, n := range b.Nodes {
			nodes = append(nodes, freeNode(n))
		}
		cluster, placed := check.Must(frag.NewCluster(suiteTable, nodes, isa.Best)), map[string]string{}
		for _, task := range b.Pods {
			p := wholePod(task.Request)
			if node, best := cluster.Best(p); node >= 0 {
				placed[task.Name] = b.Nodes[node].Name
				check.Is(t, "Place", cluster.Place(node, p, best.GPU()), nil)
			}
		}
		return placed, nil
	}}, props.Cases(500), props.Claim(props.PlacementComplete))
}

func TestChoiceSuite(t *testing.T) {
	p := check.Must(frag.NewPod(2, 300, 1, ""))
	props.Test(t, props.Choice[frag.Node]{
		Choose: func(nodes []frag.Node) (int, error) {
			node, best := check.Must(frag.NewCluster(suiteTable, nodes, isa.Best)).Best(&p)
			return node, best.Err()
		},
		Gen:  drawNode,
		Keys: []props.Key[frag.Node]{props.By(func(n frag.Node) int { return suiteTable.Score(&n, &p).Score() }).Descending()},
	}, props.Cases(200))
}

// Assignment copies a Node.
func TestCopySuite(t *testing.T) {
	props.Test(t, props.Copy[frag.Node]{Gen: drawNode, Clone: func(n frag.Node) frag.Node { return n }}, props.Cases(100))
}

func TestNoAllocSuite(t *testing.T) {
	p := check.Must(frag.NewPod(2, 300, 1, ""))
	props.Test(t, props.NoAlloc[*frag.Cluster]{
		Gen: func(s *draw.Source) *frag.Cluster {
			return check.Must(frag.NewCluster(suiteTable, draw.List(s, 0, 20, func(int) frag.Node { return drawNode(s) }), isa.Best))
		},
		Call: func(c *frag.Cluster) { c.Best(&p) },
	}, props.Cases(100))
}
