package k8s_test

import (
	"context"
	"fmt"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

// In these examples, Pod, Node and the like stand for your own types, such as corev1.Pod.

// A failure ends in a manifest.
func Example() {
	result := props.Run(context.Background(), amounts.Requests[Pod]{
		Shape: props.Shape{Resources: []string{"gpu"}, Max: 8},
		Build: k8s.Pod[Pod, amounts.Pod],
		Request: func(p Pod) (props.Resources, error) {
			var gpus int64
			_, _ = fmt.Sscan(p.Spec.Containers[0].Resources.Requests["nvidia.com/gpu"], &gpus) // forgets all other containers
			return props.Resources{"gpu": gpus}, nil
		},
		Adjust: func(p *amounts.Pod) { p.Init, p.Overhead = nil, nil },
	}, props.Print(k8s.Core[amounts.Pod]), props.Cases(50))
	fmt.Println(result.Failure(amounts.RequestsCoverPeak).Detail)
	// Output:
	// answer = {"gpu": 0}
	// at its peak the pod holds 1 gpu
	//
	// apiVersion: v1
	// items:
	// - apiVersion: v1
	//   kind: Pod
	//   metadata:
	//     creationTimestamp: "2025-01-01T00:00:00Z"
	//     name: pod
	//     namespace: default
	//     uid: "299f6502-c871-4719-bf1c-b4313437ae64"
	//   spec:
	//     containers:
	//     - image: "registry.k8s.io/pause:3.10"
	//       name: c0
	//     - image: "registry.k8s.io/pause:3.10"
	//       name: c1
	//       resources:
	//         limits:
	//           nvidia.com/gpu: "1"
	//         requests:
	//           nvidia.com/gpu: "1"
	//     priority: 0
	//   status:
	//     phase: Pending
	// kind: List
}

func ExampleResourceList() {
	fmt.Println(k8s.ResourceList[ResourceList](props.Resources{"cpu": 1500, "memory": 4 << 30, "gpu": 2}))
	// Output: map[cpu:1500m memory:4Gi nvidia.com/gpu:2]
}

func ExampleNode() {
	node := k8s.Node[Node](cluster.Node{Name: "n0", Labels: map[string]string{"zone": "a"}, Capacity: props.Resources{"cpu": 8000}})
	fmt.Println(node.Metadata.Labels, node.Status.Allocatable)
	// Output: map[kubernetes.io/hostname:n0 topology.kubernetes.io/zone:a] map[cpu:8 pods:1024]
}

func ExampleDrawPod() {
	result := props.Run(context.Background(), props.Comparator[Pod]{
		Gen:     k8s.DrawPod[Pod],
		ID:      func(p Pod) string { return p.Metadata.Name },
		Compare: func(a, b Pod) int { return a.Metadata.CreationTimestamp.Compare(b.Metadata.CreationTimestamp) },
	}, props.Only(props.ComparatorTotal), props.Cases(50))
	fmt.Println(result.Failure(props.ComparatorTotal).Detail)
	// Output: a ties with b, so their order depends on how they were listed
}

func ExampleCore() {
	objects := k8s.Core(props.Preemption{
		Capacity:  props.Resources{"cpu": 1000},
		Tasks:     []props.Task{{Name: "batch", Request: props.Resources{"cpu": 1000}, Protected: true}},
		Preemptor: props.Task{Name: "urgent", Request: props.Resources{"cpu": 500}, Priority: 10},
	})
	for _, pod := range k8s.All[*Pod](objects) {
		fmt.Printf("%s is %s, of the class %q\n", pod.Metadata.Name, pod.Status.Phase, pod.Spec.PriorityClassName)
	}
	fmt.Println(len(k8s.All[PodDisruptionBudget](objects)), "budget")
	// Output:
	// batch is Running, of the class ""
	// urgent is Pending, of the class "priority-10"
	// 1 budget
}

func ExampleVolcano() {
	c := cluster.Shape{With: cluster.Gangs}.Tree(draw.NewSource(1))
	objects := k8s.Volcano(c)
	fmt.Println(k8s.All[Queue](objects)[0].Metadata.Name, len(k8s.All[PodGroup](objects)) == len(c.Jobs))
	// Output: root true
}

func ExampleKueue() {
	objects := k8s.Kueue(cluster.Cluster{
		Nodes:  []cluster.Node{{Name: "n0", Capacity: props.Resources{"gpu": 8}}},
		Queues: []cluster.Queue{{Name: "lab"}, {Name: "vision", Parent: "lab", Guarantee: props.Resources{"gpu": 2}, Limit: props.Resources{"gpu": 6}}},
	})
	spec := k8s.All[ClusterQueue](objects)[0].Spec
	fmt.Printf("%s %+v\n", spec.CohortName, spec.ResourceGroups[0].Flavors[0].Resources)
	// Output: lab [{Name:nvidia.com/gpu NominalQuota:2 BorrowingLimit:4 LendingLimit:}]
}
