package yunikorn_test

// Each example confirms a finding of docs/findings.md with YuniKorn's own names
// alone. Its output is the wrong answer.

import (
	"fmt"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
)

type quantities = map[string]resources.Quantity

// A plainCluster has one application in each queue, named after it.
type plainCluster struct {
	*scheduler.PartitionContext
	stop func()
}

func newPlainCluster(queues string, vcores resources.Quantity) plainCluster {
	context, err := scheduler.NewClusterContext("rm", "findings", []byte(`partitions: [{name: default, queues: [{name: root, submitacl: "*", queues: [`+queues+`]}]}]`))
	must(err)
	c := plainCluster{context.GetPartitionWithoutClusterID("default"), context.Stop}
	c.addNode("node", vcores)
	for name := range c.GetQueue("root").GetCopyOfChildren() {
		request := &si.AddApplicationRequest{ApplicationID: name, QueueName: "root." + name}
		must(c.AddApplication(objects.NewApplication(request, security.UserGroup{User: "user"}, nil, "rm")))
	}
	return c
}

func (c plainCluster) addNode(name string, vcores resources.Quantity) {
	capacity := resources.NewResourceFromMap(quantities{"vcore": 1000 * vcores, "pods": 110})
	must(c.AddNode(objects.NewNode(&si.NodeInfo{NodeID: name, SchedulableResource: capacity.ToProto()})))
}

// addPod adds one that runs on the node, or that has long waited if the node is "".
func (c plainCluster) addPod(queue, node string, request quantities, requiredNode string) *objects.Allocation {
	request["pods"] = 1 // as the Kubernetes shim adds
	pod := objects.NewAllocationFromSI(&si.Allocation{
		AllocationKey: fmt.Sprint(queue, len(c.GetApplication(queue).GetAllRequests())), ApplicationID: queue, NodeID: node,
		ResourcePerAlloc: resources.NewResourceFromMap(request).ToProto(),
		AllocationTags:   map[string]string{"creationTime": "0", "yunikorn.apache.org/requiredNode": requiredNode},
		PreemptionPolicy: &si.PreemptionPolicy{AllowPreemptSelf: true, AllowPreemptOther: true},
	})
	_, _, err := c.UpdateAllocation(pod)
	must(err)
	return pod
}

func (c plainCluster) run(queue string, vcores ...resources.Quantity) {
	for _, n := range vcores {
		c.addPod(queue, "node", quantities{"vcore": 1000 * n}, "")
	}
}

func (c plainCluster) tryAllocate() *objects.AllocationResult {
	return c.GetQueue("root").TryAllocate(c.GetNodeIterator, c.GetFullNodeIterator, c.GetNode, true)
}

func (c plainCluster) printVictims() {
	victims := 0
	for _, pod := range c.GetNode("node").GetYunikornAllocations() {
		if pod.IsPreempted() {
			victims++
		}
	}
	fmt.Println("victims:", victims)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

const batchAndUrgent = `{name: batch}, {name: urgent, resources: {guaranteed: {vcore: 3}}}`

func Example_evictsInVain() {
	c := newPlainCluster(batchAndUrgent, 3)
	defer c.stop()
	c.run("batch", 1, 1, 1)
	c.addPod("urgent", "", quantities{"vcore": 3000}, "")
	c.tryAllocate()
	c.printVictims()
	// Output: victims: 2
}

func Example_freeSpaceIgnored() {
	c := newPlainCluster(batchAndUrgent, 2)
	defer c.stop()
	c.run("batch", 1)
	c.addPod("urgent", "", quantities{"vcore": 2000}, "")
	c.tryAllocate()
	c.printVictims()
	// Output: victims: 0
}

func Example_zeroRequestStalls() {
	for _, request := range []quantities{{"vcore": 1000}, {"vcore": 1000, "nvidia.com/gpu": 0}} {
		c := newPlainCluster(batchAndUrgent, 1)
		c.run("batch", 1)
		pod := c.addPod("urgent", "", request, "")
		fmt.Print(c.tryAllocate().ResultType, ", has preempted: ", pod.HasTriggeredPreemption(), ", ")
		c.printVictims()
		c.stop()
	}
	// Output:
	// Reserved, has preempted: true, victims: 1
	// Reserved, has preempted: true, victims: 0
}

func Example_victimBelowGuarantee() {
	c := newPlainCluster(`{name: a, resources: {guaranteed: {vcore: 1}}}, {name: b, resources: {guaranteed: {vcore: 2}}}`, 3)
	defer c.stop()
	c.run("a", 2)
	c.addPod("b", "", quantities{"vcore": 2000}, "")
	c.tryAllocate()
	c.printVictims()
	// Output: victims: 1
}

func Example_daemonOverEvicts() {
	c := newPlainCluster(`{name: batch}, {name: system}`, 3)
	defer c.stop()
	c.addNode("other", 3) // or the root's limit would refuse the pod
	c.run("batch", 1, 1)
	pod := c.addPod("system", "", quantities{"vcore": 2000}, "node")
	must(c.GetApplication("system").Reserve(c.GetNode(c.tryAllocate().NodeID), pod))
	c.GetQueue("root.system").Reserve("system")
	c.GetQueue("root").TryReservedAllocate(c.GetNodeIterator)
	c.printVictims()
	// Output: victims: 2
}

// The queue a uses a third of its maximum, and the others half. Which comes first
// depends on the order of a map, so it is asked many times.
func Example_fairMaxByPosition() {
	served := map[string]bool{}
	for range 200 {
		c := newPlainCluster(`{name: a, resources: {max: {vcore: 3}}}, {name: b, resources: {max: {vcore: 2}}}, {name: c, resources: {max: {vcore: 2}}}`, 7)
		for _, queue := range []string{"a", "b", "c"} {
			c.run(queue, 1)
			c.addPod(queue, "", quantities{"vcore": 1000}, "")
		}
		served[c.tryAllocate().Request.GetApplicationID()] = true
		c.stop()
	}
	fmt.Println("another queue comes first:", served["b"] || served["c"])
	// Output: another queue comes first: true
}

func Example_optedOutGoesFirst() {
	vcore := resources.NewResourceFromMap(quantities{"vcore": 1000})
	pod := func(name string, preemptible bool) *objects.Allocation {
		return objects.NewAllocationFromSI(&si.Allocation{
			AllocationKey: name, ResourcePerAlloc: vcore.ToProto(), PreemptionPolicy: &si.PreemptionPolicy{AllowPreemptSelf: preemptible},
		})
	}
	victims := []*objects.Allocation{pod("preemptible", true), pod("opted out", false)}
	objects.SortAllocationsBasedOnAsk(victims, vcore, vcore)
	fmt.Println(victims[0].GetAllocationKey())
	// Output: opted out
}

func Example_typeMatchingPanics() {
	defer func() { fmt.Println(recover()) }()
	resources.NewResource().TypeMatching(resources.NewResource())
	// Output: runtime error: integer divide by zero
}
