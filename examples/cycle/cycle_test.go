package cycle_test

import (
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/schedkern/schedkern/examples/cycle"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
)

var jobs = []cycle.Job{{Name: "train", CPU: 4000, GPU: 700}, {Name: "serve", CPU: 1000, GPU: 300}}

func twoNodes() []frag.Node {
	node, err := frag.NewNode(8000, []int{1000}, "T4")
	if err != nil {
		log.Fatal(err)
	}
	return []frag.Node{node, node}
}

func Example() {
	scheduler, err := cycle.New(twoNodes(), jobs)
	if err != nil {
		log.Fatal(err)
	}
	bindings, err := scheduler.AppendCycle(nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range bindings {
		fmt.Println(jobs[b.Job].Name, "on node", b.Node)
	}
	// Output:
	// train on node 0
	// serve on node 0
	// serve on node 1
	// serve on node 1
	// serve on node 1
}

func TestCyclesDoNotAllocate(t *testing.T) {
	scheduler, err := cycle.New(twoNodes(), jobs)
	if err != nil {
		t.Fatal(err)
	}
	var bindings []cycle.Binding
	allocs := testing.AllocsPerRun(10, func() {
		bindings, err = scheduler.AppendCycle(bindings[:0])
	})
	if allocs != 0 || err != nil {
		t.Errorf("%v allocations, error %v", allocs, err)
	}
}

func TestBadJobIsRefused(t *testing.T) {
	_, err := cycle.New(twoNodes(), []cycle.Job{{Name: "greedy", GPU: 1001}})
	if !errors.Is(err, kernels.ErrOutOfRange) {
		t.Errorf("error %v", err)
	}
}
