package frag_test

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/isa"
)

// halves returns the table of a workload in which every pod asks for half a GPU.
func halves() *frag.Table {
	half, _ := frag.NewPod(1000, 500, 1, "")
	table, _ := frag.NewTable([]frag.Entry{{Pod: half, Freq: 1}})
	return table
}

func Example() {
	half, _ := frag.NewPod(1000, 500, 1, "")
	table, _ := frag.NewTable([]frag.Entry{{Pod: half, Freq: 1}})

	node, _ := frag.NewNode(4000, []int{1000, 300}, "T4")
	fmt.Println("fragmented:", table.Fragmentation(&node))

	pod, _ := frag.NewPod(1000, 300, 1, "T4|A10")
	best := table.Score(&node, &pod)
	fmt.Println("score", best.Score(), "on GPU", best.GPU())

	if err := node.Place(&pod, best.GPU()); err == nil {
		fmt.Println("fragmented:", table.Fragmentation(&node))
	}
	// Output:
	// fragmented: 300
	// score 57 on GPU 1
	// fragmented: 0
}

func ExampleCluster() {
	idle, _ := frag.NewNode(8000, []int{1000}, "T4")
	used, _ := frag.NewNode(8000, []int{400}, "T4")
	cluster, _ := frag.NewCluster(halves(), []frag.Node{idle, used}, isa.Best)

	pod, _ := frag.NewPod(1000, 400, 1, "")
	for {
		node, best := cluster.Best(&pod)
		if node < 0 || cluster.Place(node, &pod, best.GPU()) != nil {
			break
		}
		fmt.Println("node", node, "scores", best.Score(), "leaving", cluster.AppendFragmentations(nil))
	}
	// Output:
	// node 1 scores 59 leaving [0 0]
	// node 0 scores 50 leaving [0 0]
	// node 0 scores 45 leaving [200 0]
}

// A scheduler loads its snapshot at the start of each cycle, from its own types.
func ExampleCluster_Load() {
	type device struct{ usedMiB, totalMiB int64 }
	type nodeInfo struct {
		idle    map[string]float64
		labels  map[string]string
		devices []device
	}
	snapshot := []nodeInfo{
		{map[string]float64{"cpu": 8000}, map[string]string{"gpu.product": "T4"}, []device{{0, 16000}}},
		{map[string]float64{"cpu": 8000}, map[string]string{"gpu.product": "T4"}, []device{{0, 16000}, {9600, 16000}}},
	}
	cluster, _ := frag.NewCluster(halves(), nil, isa.Best)

	var gpus []int // one buffer serves all nodes
	err := cluster.Load(len(snapshot), func(i int) (cpu int64, _ []int, model string, _ error) {
		n := &snapshot[i]
		gpus = gpus[:0]
		for _, d := range n.devices {
			gpus = append(gpus, int(frag.Whole*(d.totalMiB-d.usedMiB)/d.totalMiB))
		}
		return int64(n.idle["cpu"]), gpus, n.labels["gpu.product"], nil
	})

	pod, _ := frag.NewPod(1000, 400, 1, "T4")
	node, best := cluster.Best(&pod)
	fmt.Println("node", node, "GPU", best.GPU(), err)
	// Output: node 1 GPU 1 <nil>
}

func ExampleTable_Amounts() {
	node, _ := frag.NewNode(4000, []int{1000, 300}, "T4")
	amounts := halves().Amounts(&node)
	fmt.Println(frag.Satisfied, amounts[frag.Satisfied])
	fmt.Printf("%s\n", frag.AppendAmountText(nil, "n1", amounts[:]))
	// Output:
	// q3_satisfied 1000
	// n1: [   0.0,  300.0, 1000.0,    0.0,    0.0,    0.0,    0.0]
}

func ExampleCensus() {
	census, _ := frag.NewCensus(frag.PaperRecipe())
	for milli, copies := range map[int]int{500: 72, 1000: 24, 100: 4} {
		pod, _ := frag.NewPod(1000, milli, 1, "")
		_ = census.Add(&pod, copies)
	}
	for _, e := range census.AppendTypical(nil) {
		fmt.Println(e.Pod.Milli(), e.Freq)
	}
	// Output:
	// 500 0.75
	// 1000 0.25
}

func ExampleSkyline() {
	small, _ := frag.NewPod(4000, 200, 1, "")
	frugal, _ := frag.NewPod(1000, 800, 1, "")
	skyline, _ := frag.NewSkyline([]frag.Pod{small, frugal})

	node, _ := frag.NewNode(2000, []int{500}, "T4")
	fmt.Println(skyline.Fragmentation(&node))
	// Output: 500
}

func ExampleBellman() {
	node, _ := frag.NewNode(4000, []int{1000, 700}, "T4")
	fmt.Println(frag.NewBellman(halves()).Value(&node))
	// Output: 200 <nil>
}

// FGD sees no harm in a CPU-only pod until a typical pod no longer fits.
func ExampleBalance() {
	training, _ := frag.NewPod(10000, 1000, 1, "") // ten cores for each GPU
	typical := []frag.Entry{{Pod: training, Freq: 1}}
	table, _ := frag.NewTable(typical)
	balance, _ := frag.NewBalance(typical)

	cpuOnly, _ := frag.NewPod(5000, 0, 0, "")
	for _, cores := range []int64{20, 25} {
		node, _ := frag.NewNode(1000*cores, []int{1000, 1000}, "")
		gain, _, _ := balance.Score(&node, &cpuOnly)
		fmt.Println(cores, "cores: FGD scores", table.Score(&node, &cpuOnly).Score(), "and the gain is", gain)
	}
	// Output:
	// 20 cores: FGD scores 50 and the gain is -500
	// 25 cores: FGD scores 50 and the gain is 0
}
