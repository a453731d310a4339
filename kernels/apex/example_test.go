package apex_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/apex"
)

func Example() {
	cluster, _ := apex.NewCluster(2)
	for host := range 2 {
		_ = cluster.Report(host, apex.Report{Running: true, Capacity: apex.Resources{Memory: 8192, VCores: 4}})
	}
	need := apex.Resources{Memory: 2048, VCores: 1}
	placer, _ := apex.NewPlacer(cluster, apex.Plan{
		Containers: []apex.Container{{ID: "a", Need: need}, {ID: "b", Need: need}, {ID: "c", Need: need}},
		Strict:     [][]string{{"a", "b", "c"}},
	})
	for container := range 3 {
		placement, _ := placer.Place(container)
		fmt.Println(placement.Kind, placement.Host)
	}
	// Output:
	// host 0
	// host 1
	// unplaceable -1
}

// An application master keeps one Cluster and one Placer, and loads each snapshot
// into them from its own records.
func ExamplePlacer_Load() {
	type node struct{ total, used map[string]int32 }
	nodes := []node{
		{total: map[string]int32{"memory": 4096}, used: map[string]int32{"memory": 4000}},
		{total: map[string]int32{"memory": 4096}},
		{total: map[string]int32{"memory": 8192}},
	}
	replicas := []string{"a", "b"}
	resources := func(m map[string]int32) apex.Resources {
		return apex.Resources{Memory: int64(m["memory"]), VCores: int64(m["vcores"])}
	}

	var cluster apex.Cluster
	err := cluster.Load(len(nodes), func(i int) (running bool, capacity, used apex.Resources, err error) {
		return true, resources(nodes[i].total), resources(nodes[i].used), nil
	})
	if err != nil {
		log.Fatal(err)
	}
	var placer apex.Placer
	err = placer.Load(&cluster, nil,
		len(replicas), func(i int) (id string, need apex.Resources, priority int, groups []string, err error) {
			return replicas[i], apex.Resources{Memory: 1024}, 0, nil, nil
		},
		1, func(int) (apex.Peers, error) { return apex.Peers{IDs: replicas, Strict: true}, nil })
	if err != nil {
		log.Fatal(err)
	}
	for i, id := range replicas {
		placement, _ := placer.Place(i)
		fmt.Println(id, "on host", placement.Host)
	}
	// Output:
	// a on host 1
	// b on host 2
}

func ExamplePendingList() {
	cluster, _ := apex.NewCluster(1)
	_ = cluster.Report(0, apex.Report{Running: true, Capacity: apex.Resources{Memory: 8192}})
	placer, _ := apex.NewPlacer(cluster, apex.Plan{
		Containers: []apex.Container{{ID: "a", Need: apex.Resources{Memory: 1024}, Priority: 5, Groups: []string{"input"}}},
		Requested:  map[string]int{"input": 0},
	})
	pending, _ := apex.NewPendingList(placer)

	request, _ := pending.Issue(0, 100)
	fmt.Println("ask for", request.Need.Memory, "at priority", request.Priority, "on host", request.Host)

	reissues, _ := pending.AppendReissues(nil, 100+apex.Timeout+1)
	for _, r := range reissues {
		fmt.Println("withdraw the request on host", r.Withdrawn.Host, "and ask for", r.Issued.Kind)
	}
	// Output:
	// ask for 1024 at priority 5 on host 0
	// withdraw the request on host 0 and ask for any
}

func ExampleBlacklist() {
	blacklist, _ := apex.NewBlacklist([]string{"h1:8041", "h2:8041", "fe80::1"})
	fmt.Println(blacklist.AppendExcept(nil, []string{"h1"}))
	fmt.Println(blacklist.AppendExcept(nil, []string{"h2:8041", "fe80::1"}))
	// Output:
	// [h2 fe80::1]
	// [h1]
}
