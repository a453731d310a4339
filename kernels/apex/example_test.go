package apex_test

import (
	"fmt"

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
