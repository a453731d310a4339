package storm_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/storm"
)

func Example() {
	columns, _ := storm.NewColumns("cpu", "gpu", "memory") // laid out as memory, cpu, gpu
	nodes := []storm.Node{
		{ID: "gpu-node", Capacity: []float64{16, 8, 1}},
		{ID: "plain-node", Capacity: []float64{8, 4, 0}},
	}
	cluster, _ := storm.NewCluster(columns, []storm.Rack{{ID: "rack", Nodes: nodes}}, isa.Best)
	components := []storm.Component{
		{ID: "read", Spout: true, Executors: 2, Request: []float64{2, 1, 0}},
		{ID: "train", Executors: 1, Inputs: []int{0}, Request: []float64{8, 4, 1}},
	}
	topology, _ := storm.NewTopology(columns, components)

	placements, complete, _ := cluster.AppendSchedule(nil, topology, storm.Situation{})
	for _, p := range placements {
		fmt.Println(components[p.Component].ID, "on", nodes[p.Node].ID)
	}
	fmt.Println("complete:", complete)
	// Output:
	// read on plain-node
	// train on gpu-node
	// read on gpu-node
	// complete: true
}

// A scheduler keeps one Ranker, and loads each snapshot into it from its own records.
func ExampleRanker_Load() {
	type supervisor struct {
		name string
		free map[string]int32
	}
	snapshot := []supervisor{
		{"small", map[string]int32{"cpu": 200, "memory": 1024}},
		{"large", map[string]int32{"cpu": 800, "memory": 4096}},
	}

	columns, _ := storm.NewColumns("cpu", "memory")
	ranker, _ := storm.NewRanker(columns, nil, isa.Best)
	var vector []float64
	err := ranker.Load(len(snapshot), func(i int) (_ storm.Object, err error) {
		vector, err = resource.Load(vector, columns.Columns, snapshot[i].free)
		return storm.Object{ID: snapshot[i].name, Available: vector}, err
	})
	if err != nil {
		log.Fatal(err)
	}
	vector, _ = resource.Load(vector, columns.Columns, map[string]int32{"cpu": 100})
	fmt.Println(ranker.AppendOrder(nil, vector))
	// Output: [1 0] <nil>
}

func ExampleColumns_Availability() {
	columns, _ := storm.NewColumns("memory", "cpu")
	fmt.Println(columns.Availability([]float64{4, 2}, []float64{1, 1}))
	// Output: 37.5 25 <nil>
}

func ExampleRanker() {
	columns, _ := storm.NewColumns("memory", "cpu", "gpu")
	ranker, _ := storm.NewRanker(columns, []storm.Object{
		{ID: "a", Available: []float64{4, 4, 1}},
		{ID: "b", Available: []float64{4, 4, 0}},
	}, isa.Best)
	fmt.Println(ranker.AppendOrder(nil, []float64{1, 1, 0}))
	fmt.Println(ranker.AppendOrder(nil, []float64{1, 1, 1}))
	// Output:
	// [1 0] <nil>
	// [0 1] <nil>
}

func ExampleTopology_AppendOrder() {
	topology, _ := storm.NewTopology(storm.Columns{}, []storm.Component{
		{ID: "spout", Spout: true, Executors: 1},
		{ID: "bolt", Executors: 2, Inputs: []int{0}},
	})
	fmt.Println(topology.AppendOrder(nil, nil))
	// Output: [1 0 1] <nil>
}
