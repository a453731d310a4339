package yunikorn_test

// Each example confirms a finding of docs/findings.md with YuniKorn's own names alone. Its output is the wrong answer.

import (
	"fmt"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

func vcores(n resources.Quantity, pods resources.Quantity) *si.Resource {
	return resources.NewResourceFromMap(map[string]resources.Quantity{"vcore": 1000 * n, "pods": pods}).ToProto()
}

// evicted fills a node with pods of 1 vcore, and counts those that are preempted for one more pod.
func evicted(capacity, running, asked resources.Quantity, requiredNode string) (n int) {
	const config = `partitions: [{name: default, queues: [{name: root, submitacl: "*", queues: [
  {name: batch}, {name: urgent, resources: {guaranteed: {vcore: 100}}}]}]}]`
	cluster, err := scheduler.NewClusterContext("rm", "findings", []byte(config))
	must(err)
	defer cluster.Stop()
	partition := cluster.GetPartitionWithoutClusterID("default")
	node := objects.NewNode(&si.NodeInfo{NodeID: "node", SchedulableResource: vcores(capacity, 110)})
	must(partition.AddNode(node))
	if requiredNode != "" {
		must(partition.AddNode(objects.NewNode(&si.NodeInfo{NodeID: "other", SchedulableResource: vcores(100, 110)})))
	}
	for _, name := range []string{"batch", "urgent"} {
		request := &si.AddApplicationRequest{ApplicationID: name, QueueName: "root." + name}
		must(partition.AddApplication(objects.NewApplication(request, security.UserGroup{User: "user"}, nil, "rm")))
	}
	add := func(key, app, node string, size resources.Quantity, tags map[string]string) *objects.Allocation {
		allocation := objects.NewAllocationFromSI(&si.Allocation{
			AllocationKey: key, ApplicationID: app, NodeID: node, ResourcePerAlloc: vcores(size, 1), AllocationTags: tags,
			PreemptionPolicy: &si.PreemptionPolicy{AllowPreemptSelf: true, AllowPreemptOther: true},
		})
		_, _, err := partition.UpdateAllocation(allocation)
		must(err)
		return allocation
	}
	for i := range running {
		add(fmt.Sprint("batch-", i), "batch", "node", 1, nil)
	}
	waiting := add("urgent-0", "urgent", "", asked, map[string]string{"creationTime": "0", "yunikorn.apache.org/requiredNode": requiredNode})

	queue := partition.GetQueue("root.urgent")
	queue.TryAllocate(partition.GetNodeIterator, partition.GetFullNodeIterator, partition.GetNode, true)
	if requiredNode != "" {
		must(partition.GetApplication("urgent").Reserve(node, waiting))
		queue.Reserve("urgent")
		queue.TryReservedAllocate(partition.GetNodeIterator)
	}
	for _, allocation := range node.GetYunikornAllocations() {
		if allocation.IsPreempted() {
			n++
		}
	}
	return n
}

// A full node of 2 gives up both pods for a pod of 2. One of 3 should give up all three for a pod of 3.
func Example_evictsInVain() {
	fmt.Println(evicted(2, 2, 2, ""), evicted(3, 3, 3, ""))
	// Output: 2 2
}

// A node of 2 runs one pod, and a pod asks for 2. That one should go.
func Example_freeSpaceIgnored() {
	fmt.Println(evicted(2, 1, 2, ""))
	// Output: 0
}

// A node of 8 runs five pods, and a daemon asks for 4. One would do.
func Example_daemonOverEvicts() {
	fmt.Println(evicted(8, 5, 4, "node"))
	// Output: 4
}

func Example_productWraps() {
	fmt.Println(resources.MultiplyBy(resources.NewResourceFromMap(map[string]resources.Quantity{"memory": 1 << 62}), 2))
	// Output: map[memory:-9223372036854775808]
}

func Example_typeMatchingPanics() {
	defer func() { fmt.Println(recover()) }()
	resources.NewResource().TypeMatching(resources.NewResource())
	// Output: runtime error: integer divide by zero
}
