package frag

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

func TestTableAgreesWithTheReference(t *testing.T) {
	s := newSampler(1)
	for range 300 {
		typical := s.typical(s.IntN(30))
		table := tableOf(typical)
		for range 10 {
			in := fragref.ScoreIn{Node: s.node(), Typical: typical}
			n := nodeOf(in.Node)
			want := check.Must(fragref.Amount(fragref.MeasureIn{Node: in.Node, Typical: typical})).Score
			if got := table.Fragmentation(&n); math.Abs(got-want) > 1e-12*float64(n.Total()) {
				t.Fatalf("fragmentation of %+v = %v, want %v", in, got, want)
			}
			var asked []fragref.Pod
			var pods []Pod
			for i := range 6 {
				asked = append(asked, s.pod())
				pods = append(pods, podOf(asked[i]))
			}
			for i, got := range table.AppendScores(nil, &n, pods) {
				in.Pod = asked[i]
				want, err := fragref.Score(in)
				gpus := n.AppendGPUs(nil, &pods[i], got.GPU())
				if !errors.Is(got.Err(), err) || err == nil && got.Score() != want.Score || !slices.Equal(gpus, want.GPUs) {
					t.Fatalf("%+v: got %d on %v, %v; want %+v, %v", in, got.Score(), gpus, got.Err(), want, err)
				}
			}
		}
	}
}

// checkCluster holds every answer of c against the table's for single nodes.
func checkCluster(t *testing.T, c *Cluster, nodes []Node, p *Pod) {
	t.Helper()
	scores := c.AppendScores([]Placement{{badPod}}, p)
	frags := c.AppendFragmentations([]float64{-1})
	if len(scores) != 1+len(nodes) || len(frags) != len(scores) || scores[0].code != badPod || frags[0] != -1 {
		t.Fatalf("appending for %d nodes gave %v and %v", len(nodes), scores, frags)
	}
	wantNode, wantBest := -1, Placement{}
	for i := range nodes {
		n := &nodes[i]
		want := c.table.Score(n, p)
		if scores[1+i] != want {
			t.Fatalf("pod %+v on node %+v: %#x, want %#x", p, n, scores[1+i], want)
		}
		if want := c.table.Fragmentation(n); math.Float64bits(frags[1+i]) != math.Float64bits(want) {
			t.Fatalf("node %+v: fragmentation %v, want %v", n, frags[1+i], want)
		}
		if want.Score() > wantBest.Score() {
			wantNode, wantBest = i, want
		}
	}
	if node, best := c.Best(p); node != wantNode || best != wantBest {
		t.Fatalf("Best = %d, %#x, want %d, %#x", node, best, wantNode, wantBest)
	}
}

func TestClusterAgreesWithTheTableAsItChanges(t *testing.T) {
	for _, set := range isa.Available() {
		t.Run(set.String(), func(t *testing.T) {
			s := newSampler(2)
			for range 80 {
				c := check.Must(NewCluster(tableOf(s.typical(s.IntN(40))), nil, set))
				for range 2 {
					nodes := make([]Node, oneOf(s, 0, 1, 7, 8, 9, 15, 16, 17, 40, 255, 256, 257, 600))
					for i := range nodes {
						nodes[i] = nodeOf(s.node())
					}
					if err := c.Reset(nodes); err != nil {
						t.Fatal(err)
					}
					for range 8 {
						p := podOf(s.pod())
						checkCluster(t, c, nodes, &p)
						change(t, s, c, nodes, &p)
					}
				}
			}
		})
	}
}

// change places p and replaces a node, in c and in its mirror.
func change(t *testing.T, s sampler, c *Cluster, mirror []Node, p *Pod) {
	t.Helper()
	i, best := c.Best(p)
	if i < 0 {
		return
	}
	j, fresh := s.IntN(c.Len()), nodeOf(s.node())
	if err := errors.Join(c.Place(i, p, best.GPU()), mirror[i].Place(p, best.GPU()), c.Set(j, &fresh)); err != nil {
		t.Fatal(err)
	}
	mirror[j] = fresh
	if got := check.Must(c.Node(i)); got != mirror[i] {
		t.Fatalf("node %d = %+v, want %+v", i, got, mirror[i])
	}
}

func TestClusterRefusals(t *testing.T) {
	table := check.Must(NewTable(nil))
	c := check.Must(NewCluster(table, []Node{*node(1, 500)}, isa.Best))
	for _, i := range []int{-1, 1} {
		_, err := c.Node(i)
		for _, err := range []error{err, c.Set(i, node(0)), c.Place(i, pod(0, 0, 0), 0)} {
			if !errors.Is(err, kernels.ErrOutOfRange) {
				t.Errorf("node %d: %v", i, err)
			}
		}
	}
	if err := c.Place(0, pod(1, 501, 1), 0); !errors.Is(err, ErrNoFit) || check.Must(c.Node(0)) != *node(1, 500) {
		t.Errorf("Place = %v, and left %+v", err, check.Must(c.Node(0)))
	}
	checkCluster(t, c, []Node{*node(1, 500)}, pod(0, 100, 2))
	if _, err := NewCluster(table, nil, isa.AVX512+1); !errors.Is(err, isa.ErrUnavailable) {
		t.Errorf("unknown instruction set: %v", err)
	}
}

func TestClusterLimit(t *testing.T) {
	table, nodes := check.Must(NewTable(nil)), make([]Node, kernels.MaxNodes+1)
	if _, err := NewCluster(table, nodes, isa.Portable); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("one node too many: %v", err)
	}
	if c := check.Must(NewCluster(table, nodes[1:], isa.Portable)); c.Len() != kernels.MaxNodes {
		t.Errorf("Len = %d", c.Len())
	}
}

func TestScoringAllocatesNothing(t *testing.T) {
	s := newSampler(3)
	table, nodes, pods := tableOf(s.typical(30)), make([]Node, 100), make([]Pod, 20)
	for i := range nodes {
		nodes[i] = nodeOf(s.node())
	}
	for i := range pods {
		pods[i] = podOf(s.pod())
	}
	scores, frags := make([]Placement, 0, len(nodes)), make([]float64, 0, len(nodes))
	for _, set := range isa.Available() {
		c := check.Must(NewCluster(table, nodes, set))
		allocatesNothing(t, set.String(), func() {
			_ = c.Reset(nodes)
			c.AppendFragmentations(frags)
			for i := range pods {
				table.AppendScores(scores, &nodes[i], pods)
				c.AppendScores(scores, &pods[i])
				best, placement := c.Best(&pods[i])
				_ = c.Place(best, &pods[i], placement.GPU())
			}
		})
	}
}
