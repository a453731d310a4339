package volcano_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/fake"
	"volcano.sh/volcano/pkg/scheduler/api/devices/nvidia/vgpu"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

func gpusOf(n cluster.Node) *vgpu.GPUDevices {
	gpus := &vgpu.GPUDevices{Name: n.Name, Sharing: vgpu.HAMICoreFactory{}, Device: map[int]*vgpu.GPUDevice{}}
	for i, d := range n.Devices {
		gpu := vgpu.NewGPUDevice(i, uint(d.Capacity["memory"]))
		gpu.UUID, gpu.Type, gpu.Health, gpu.Number = d.Name, "NVIDIA", !d.Lost, uint(d.Slots)
		if d.Slots == 0 {
			gpu.Number = 1000
		}
		gpus.Device[i] = gpu
	}
	return gpus
}

// shareGPUs offers each waiting pod to the one node, and reads its GPUs from the annotation that it gets.
func shareGPUs(c cluster.Cluster) (bindings []cluster.Binding, _ error) {
	vgpu.VGPUEnable = true
	gpus, pods := gpusOf(c.Nodes[0]), k8s.All[*corev1.Pod](k8s.Volcano(c))
	for _, pod := range pods {
		gpus.AddResource(pod)
	}
	for _, pod := range slices.DeleteFunc(pods, func(p *corev1.Pod) bool { return p.Spec.NodeName != "" }) {
		if _, _, err := gpus.FilterNode(pod, "binpack"); err != nil {
			continue
		}
		client := fake.NewSimpleClientset(pod)
		must(gpus.Allocate(client, pod))
		patched, err := client.Tracker().Get(corev1.SchemeGroupVersion.WithResource("pods"), pod.Namespace, pod.Name)
		must(err)
		binding := cluster.Binding{Pod: pod.Name, Node: gpus.Name}
		for container := range strings.SplitSeq(patched.(*corev1.Pod).Annotations[vgpu.AssignedIDsAnnotations], ";") {
			names := strings.FieldsFunc(container, func(r rune) bool { return r == ':' })
			for i := range names {
				names[i], _, _ = strings.Cut(names[i], ",")
			}
			if len(names) > 0 {
				binding.Devices = append(binding.Devices, names)
			}
		}
		bindings = append(bindings, binding)
	}
	return bindings, nil
}

func TestSharedGPUs(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.SharedDevices | cluster.Overfull, Without: cluster.WholeDevices, MaxNodes: 1, Max: 1 << 17},
		Adjust: func(c *cluster.Cluster) {
			for _, pod := range c.Pods() {
				clear(pod.Request)
			}
		},
		Place: shareGPUs,
	}, props.Cases(200))
}
