package frag

import (
	"testing"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/familytest"
	"github.com/schedkern/schedkern/kernels/frag"
)

func TestNodeWorkloadsHaveTheNodesShape(t *testing.T) {
	for _, gpus := range []int{1, 56} {
		node := trace.Node{CPU: int64(gpus) * 12000, GPUs: gpus, Model: "Tesla T4"}
		samples, err := clusterOf(node)()
		if err != nil {
			t.Fatal(err)
		}
		free := 0
		for _, n := range samples[0].nodes {
			if free += n.Total(); len(n.GPUs) != gpus || n.Model != node.Model || n.CPU < 0 || n.CPU > node.CPU {
				t.Fatalf("%+v is not like %+v", n, node)
			}
		}
		if percent := 100 * free / (traceNodes * gpus * frag.Whole); percent < 30 || percent > 85 {
			t.Errorf("%d%% of the cluster of %d-GPU nodes is free", percent, gpus)
		}
		for _, w := range nodeWorkloads(node) {
			op, err := w.Setup(family.Fast)
			if err == nil {
				err = op.Check()
			}
			if err != nil || familytest.Allocates(op) {
				t.Errorf("%s with %d GPUs allocates, or: %v", w.Name, gpus, err)
			}
		}
	}
}
