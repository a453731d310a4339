package volcano_test

// Each example confirms a finding of docs/findings.md with Volcano's own names alone. Its output is the wrong answer.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/tools/record"
	"volcano.sh/apis/pkg/apis/scheduling/v1beta1"
	"volcano.sh/volcano/pkg/controllers/job/helpers"
	"volcano.sh/volcano/pkg/scheduler"
	"volcano.sh/volcano/pkg/scheduler/api"
	"volcano.sh/volcano/pkg/scheduler/api/devices/nvidia/vgpu"
	"volcano.sh/volcano/pkg/scheduler/cache"
	"volcano.sh/volcano/pkg/scheduler/framework"
	"volcano.sh/volcano/pkg/scheduler/util"
)

// list takes amounts of cpu, memory and GPUs. An empty one is absent.
func list(cpu, memory, gpus string) corev1.ResourceList {
	return api.BuildResourceListWithGPU(cpu, memory, gpus)
}

func cpu(amount string) corev1.ResourceList { return list(amount, "", "") }

func newNode(name, cpu, memory, gpus string) *corev1.Node {
	return util.BuildNode(name, api.BuildResourceListWithGPU(cpu, memory, gpus, api.ScalarResource{Name: "pods", Value: "110"}), nil)
}

// newPod runs if it has a node.
func newPod(group, name, node string, request corev1.ResourceList) *corev1.Pod {
	phase := corev1.PodRunning
	if node == "" {
		phase = corev1.PodPending
	}
	return util.BuildPod("default", name, node, phase, request, group, nil, nil)
}

func newGroup(name, queue string, minMember int32, priorityClass string) *v1beta1.PodGroup {
	return util.BuildPodGroupWithPrio(name, "default", queue, minMember, nil, v1beta1.PodGroupInqueue, priorityClass)
}

// newQueue deserves what it is guaranteed.
func newQueue(name, parent string, guarantee, capability corev1.ResourceList) *v1beta1.Queue {
	queue := util.MakeQueue(name).Parent(parent).Deserved(guarantee).Capability(capability).Obj()
	queue.Spec.Guarantee.Resource = guarantee
	return queue
}

// run runs one session of a configuration, on a new cache that has the objects.
func run(config string, objects ...any) *framework.Session {
	c := cache.NewCustomMockSchedulerCache("volcano", nil, noEvictor{}, &util.FakeStatusUpdater{}, nil, &record.FakeRecorder{})
	for value, name := range []string{"low", "mid", "high"} {
		c.AddPriorityClass(util.BuildPriorityClass(name, int32(value)))
	}
	for _, object := range append(objects, newQueue("root", "", nil, nil), newQueue("default", "root", nil, nil)) {
		switch object := object.(type) {
		case *corev1.Node:
			must(c.AddOrUpdateNode(object))
		case *v1beta1.Queue:
			c.AddQueueV1beta1(object)
		case *v1beta1.PodGroup:
			c.AddPodGroupV1beta1(object)
		case *corev1.Pod:
			c.AddPod(object.DeepCopy()) // a session writes to it
		}
	}
	actions, tiers, _, _, err := scheduler.UnmarshalSchedulerConf(config)
	must(err)
	ssn := framework.OpenSession(c, tiers, nil)
	for _, action := range actions {
		action.Execute(ssn)
	}
	return ssn
}

// outcome lists what a session did. Releasing is evicted, and Pipelined is waiting for that room.
func outcome(ssn *framework.Session) string {
	var done []string
	for _, job := range ssn.Jobs {
		for _, task := range job.Tasks {
			if task.Status != api.Running && task.Status != api.Pending {
				done = append(done, fmt.Sprint(task.Name, " ", task.Status, " on ", task.NodeName))
			}
		}
	}
	slices.Sort(done)
	return fmt.Sprintf("%q", done)
}

func report(ssn *framework.Session) { fmt.Println(outcome(ssn)) }

// Nobody else wants the 8 GPUs, so the pod should start whether or not the other queue has a backlog of cpu.
func Example_deservedFallsShort() {
	objects := []any{
		newNode("n", "64", "", "8"), newQueue("a", "root", nil, nil), newQueue("b", "root", nil, nil),
		newGroup("train", "a", 1, ""), newPod("train", "train-0", "", list("1", "", "8")),
		newGroup("batch", "b", 1, ""), newPod("batch", "batch-0", "n", cpu("40")),
	}
	report(run(scheduler.DefaultSchedulerConf, objects...))
	report(run(scheduler.DefaultSchedulerConf, append(objects, newPod("batch", "batch-1", "", cpu("40")))...))
	fmt.Printf("%.2f\n", gauges()["volcano_queue_deserved_scalar_resources a nvidia.com/gpu"])
	// Output:
	// ["train-0 Binding on n"]
	// []
	// 7999.94
}

// Nobody should be evicted, as with two plugins: the low pod is its job's last, and the high ones outrank the pod that waits.
func Example_evictsHigherPriority() {
	objects := []any{
		newNode("n", "3", "", ""),
		newGroup("low", "default", 1, "low"), newPod("low", "low-0", "n", cpu("1")),
		newGroup("high", "default", 1, "high"), newPod("high", "high-0", "n", cpu("1")), newPod("high", "high-1", "n", cpu("1")),
		newGroup("mid", "default", 1, "mid"), newPod("mid", "mid-0", "", cpu("3")),
	}
	report(run(`{actions: "allocate, preempt", tiers: [{plugins: [{name: priority}, {name: gang}]}]}`, objects...))
	report(run(strings.Replace(scheduler.DefaultSchedulerConf, "backfill", "backfill, preempt", 1), objects...))
	// Output:
	// []
	// ["high-0 Releasing on n" "high-1 Releasing on n" "low-0 Releasing on n" "mid-0 Pipelined on n"]
}

// The gang should start in the second session. Instead the victim's replacement does, and in the third the gang still waits.
func Example_roomNotUsed() {
	const config = `{actions: "allocate, preempt", tiers: [{plugins: [{name: priority}, {name: gang, enablePreemptable: false}, {name: binpack}]}]}`
	cycle := func(lowOn, nominated string) {
		large := newPod("gang", "gang-worker-1", "", list("1", "1Gi", ""))
		large.Status.NominatedNodeName = nominated
		report(run(config, newNode("n0", "1", "1Gi", ""), newNode("n1", "3", "", ""),
			newGroup("low", "default", 1, "low"), newPod("low", "low-0", lowOn, cpu("1")),
			newGroup("gang", "default", 2, "high"), newPod("gang", "gang-worker-0", "", cpu("1")), large))
	}
	cycle("n0", "")
	cycle("", "n0")
	cycle("n0", "n0")
	// Output:
	// ["gang-worker-0 Pipelined on n1" "gang-worker-1 Pipelined on n0" "low-0 Releasing on n0"]
	// ["gang-worker-0 Pipelined on n1" "low-0 Binding on n0"]
	// ["gang-worker-0 Pipelined on n1"]
}

// The job can spare one pod, and only low-1 makes room. Every session should evict that one.
func Example_spareByMapOrder() {
	seen := map[string]bool{}
	for i := 0; i < 1000 && len(seen) < 2; i++ {
		seen[outcome(run(`{actions: "allocate, preempt", tiers: [{plugins: [{name: priority}, {name: gang}]}]}`, newNode("n", "1", "", ""),
			newGroup("low", "default", 1, "low"), newPod("low", "low-0", "n", nil), newPod("low", "low-1", "n", cpu("1")),
			newGroup("high", "default", 1, "high"), newPod("high", "high-0", "", cpu("1"))))] = true
	}
	fmt.Println(slices.Sorted(maps.Keys(seen)))
	// Output: [["high-0 Pipelined on n" "low-1 Releasing on n"] []]
}

// Queue a is at its capability of memory, so no victim from b can help it. The node even has room.
func Example_reclaimsInVain() {
	report(run(`{actions: "enqueue, allocate, reclaim", tiers: [{plugins: [{name: gang, enableReclaimable: false}, {name: capacity}]}]}`,
		newNode("n", "4", "4Gi", ""), newQueue("a", "root", list("1", "1Gi", ""), list("4", "1Gi", "")), newQueue("b", "root", nil, nil),
		newGroup("a", "a", 2, ""), newPod("a", "a-0", "n", list("", "1Gi", "")), newPod("a", "a-1", "", list("1", "1Gi", "")),
		newGroup("b", "b", 1, ""), newPod("b", "b-0", "n", list("", "1Gi", ""))))
	// Output: ["a-1 Pipelined on n" "b-0 Releasing on n"]
}

// A gang of two, of which one is gated, should not start.
func Example_gatedCountsAsReady() {
	gated := newPod("gang", "gang-1", "", nil)
	gated.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/gate"}}
	report(run(scheduler.DefaultSchedulerConf, newNode("n", "1", "", ""), newGroup("gang", "default", 2, ""), newPod("gang", "gang-0", "", cpu("1")), gated))
	// Output: ["gang-0 Binding on n"]
}

// q0 and q2 are siblings, and their parent ties with q1's. No order has all three of these.
func Example_cousinsCycle() {
	objects := []any{newNode("n", "16", "", ""), newQueue("even", "root", cpu("8"), nil), newQueue("odd", "root", cpu("4"), nil)}
	for i, used := range []string{"3", "2", "1"} {
		name := fmt.Sprint("q", i)
		objects = append(objects, newQueue(name, []string{"even", "odd"}[i%2], cpu("4"), nil), newGroup(name, name, 1, ""), newPod(name, name, "n", cpu(used)))
	}
	ssn := run("{actions: allocate, tiers: [{plugins: [{name: capacity, enableHierarchy: true}]}]}", objects...)
	q0, q1, q2 := ssn.Queues["q0"], ssn.Queues["q1"], ssn.Queues["q2"]
	fmt.Println(ssn.QueueOrderFn(q0, q1), ssn.QueueOrderFn(q1, q2), ssn.QueueOrderFn(q2, q0))
	// Output: true true true
}

// hungry gives each queue a job that asks for all of a node of 12 cpu and 8 GPUs, and opens the proportion plugin.
func hungry(queues ...*v1beta1.Queue) {
	objects := []any{newNode("n", "12", "", "8")}
	for _, q := range queues {
		objects = append(objects, q, newGroup(q.Name, q.Name, 1, ""), newPod(q.Name, q.Name, "", list("12", "", "8")))
	}
	run("{actions: enqueue, tiers: [{plugins: [{name: proportion}]}]}", objects...)
}

// The three should deserve 12 cpu together.
func Example_guaranteeOvercommit() {
	hungry(newQueue("a", "root", cpu("8"), nil), newQueue("b", "root", nil, nil), newQueue("c", "root", nil, nil))
	const name = "volcano_queue_deserved_milli_cpu "
	fmt.Println(gauges()[name+"a"], gauges()[name+"b"], gauges()[name+"c"])
	// Output: 8000 4000 4000
}

// All 8 GPUs are guaranteed to a, and b has a capability of 1. Volcano counts thousandths.
func Example_fullyGuaranteedUnlimited() {
	hungry(newQueue("a", "root", list("", "", "8"), nil), newQueue("b", "root", nil, list("", "", "1")))
	fmt.Println(gauges()["volcano_queue_deserved_scalar_resources b nvidia.com/gpu"])
	// Output: 4000
}

// The pod still runs on the node, which should have no idle cpu.
func Example_nodeForgetsPods() {
	c := cache.NewDefaultMockSchedulerCache("volcano")
	must(c.AddOrUpdateNode(newNode("n", "1", "", "")))
	c.AddPod(newPod("job", "pod", "n", cpu("1")))
	must(c.RemoveNode("n"))
	must(c.AddOrUpdateNode(newNode("n", "1", "", "")))
	fmt.Println(c.Nodes["n"].Idle.MilliCPU)
	// Output: 1000
}

// oneGPU allocates 1,024 MiB to a pod.
func oneGPU(healthy bool) (*vgpu.GPUDevices, *corev1.Pod) {
	gpu := vgpu.NewGPUDevice(0, 16384)
	gpu.UUID, gpu.Type, gpu.Number, gpu.Health = "gpu0", "NVIDIA", 10, healthy
	gpus, pod := &vgpu.GPUDevices{Sharing: vgpu.HAMICoreFactory{}, Device: map[int]*vgpu.GPUDevice{0: gpu}}, newPod("job", "pod", "", nil)
	pod.Spec.Containers[0].Resources.Limits = api.BuildResourceList("", "",
		api.ScalarResource{Name: "volcano.sh/vgpu-number", Value: "1"}, api.ScalarResource{Name: "volcano.sh/vgpu-memory", Value: "1024"})
	_, _, err := gpus.FilterNode(pod, "binpack")
	must(err)
	must(gpus.Allocate(fake.NewSimpleClientset(pod), pod))
	return gpus, pod
}

func Example_unhealthyGPUGranted() {
	gpus, _ := oneGPU(false)
	fmt.Println(gpus.Device[0].UsedMem)
	// Output: 1024
}

func Example_releaseKeepsGPU() {
	gpus, pod := oneGPU(true)
	must(gpus.Release(fake.NewSimpleClientset(pod), pod))
	fmt.Println(gpus.Device[0].UsedMem)
	// Output: 1024
}

// An init container of 2 cpu with an overhead of 1 needs 3.
func Example_overheadLost() {
	pod := newPod("job", "pod", "", cpu("1"))
	pod.Spec.InitContainers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: cpu("2")}}}
	pod.Spec.Overhead = cpu("1")
	fmt.Println(api.GetPodResourceRequest(pod).MilliCPU)
	// Output: 2000
}

func Example_podLevelIgnored() {
	pod := newPod("job", "pod", "", nil)
	pod.Spec.Resources = &corev1.ResourceRequirements{Requests: cpu("4")}
	fmt.Println(api.GetPodResourceRequest(pod).MilliCPU)
	// Output: 0
}

// No order has all three of these.
func Example_indexThenTime() {
	task := func(name string, created int64) *api.TaskInfo {
		pod := newPod("job", name, "", nil)
		pod.CreationTimestamp = metav1.Unix(created, 0)
		return api.NewTaskInfo(pod)
	}
	a, b, c := task("job-worker-0", 3), task("job-worker-1", 1), task("job-launcher-x7k2p", 2)
	fmt.Println(helpers.CompareTask(a, b), helpers.CompareTask(b, c), helpers.CompareTask(c, a))
	// Output: true true true
}

// The first three should be false, and the minimum of unlimited and one GPU should be 1,000 thousandths.
func Example_absentIsNotZero() {
	none, zero, one := api.NewResource(nil), api.NewResource(list("", "", "0")), api.NewResource(list("", "", "1"))
	fmt.Println(none.LessPartly(zero, api.Zero), none.Equal(one, api.Zero), none.Equal(zero, api.Infinity))
	fmt.Println(none.MinDimensionResource(one, api.Infinity).ScalarResources)
	// Output:
	// true true true
	// map[]
}
