package volcano_test

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/fake"
	"volcano.sh/volcano/pkg/scheduler/api/devices/nvidia/vgpu"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/k8s"
)

func init() { vgpu.VGPUEnable = true }

func gpusOf(devices ...cluster.Device) *vgpu.GPUDevices {
	gpus := &vgpu.GPUDevices{Sharing: vgpu.HAMICoreFactory{}, Device: map[int]*vgpu.GPUDevice{}}
	for i, d := range devices {
		gpu := vgpu.NewGPUDevice(i, uint(d.Capacity["memory"]))
		gpu.UUID, gpu.Type, gpu.Health, gpu.Number = d.Name, "NVIDIA", !d.Lost, uint(cmp.Or(d.Slots, 1000))
		gpus.Device[i] = gpu
	}
	return gpus
}

func fits(gpus *vgpu.GPUDevices, pod *corev1.Pod) bool {
	_, _, err := gpus.FilterNode(pod, "binpack")
	return err == nil
}

// allocate filters first, as the scheduler does, and gives the pod the annotations that Volcano patches in.
func allocate(gpus *vgpu.GPUDevices, pod *corev1.Pod) bool {
	if !fits(gpus, pod) {
		return false
	}
	client := fake.NewSimpleClientset(pod)
	must(gpus.Allocate(client, pod))
	patched, err := client.Tracker().Get(corev1.SchemeGroupVersion.WithResource("pods"), pod.Namespace, pod.Name)
	must(err)
	pod.Annotations = patched.(*corev1.Pod).Annotations
	return true
}

// granted reads the GPUs of each container: "GPU,type,memory,cores:" for each, and ";" between containers.
func granted(pod *corev1.Pod) (gpus [][]string) {
	details := regexp.MustCompile(`,[^:]*:`)
	for container := range strings.FieldsFuncSeq(pod.Annotations[vgpu.AssignedIDsAnnotations], func(r rune) bool { return r == ';' }) {
		gpus = append(gpus, strings.Fields(details.ReplaceAllString(container, " ")))
	}
	return gpus
}

func TestSharedGPUs(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.SharedDevices | cluster.Overfull, Without: cluster.WholeDevices, MaxNodes: 1, Max: 1 << 17},
		Adjust: func(c *cluster.Cluster) {
			for _, pod := range c.Pods() {
				clear(pod.Request) // only the devices decide
			}
		},
		Place: func(c cluster.Cluster) (bindings []cluster.Binding, _ error) {
			gpus, objects := gpusOf(c.Nodes[0].Devices...), k8s.Volcano(c)
			each(objects, gpus.AddResource)
			each(objects, func(pod *corev1.Pod) {
				if pod.Spec.NodeName == "" && allocate(gpus, pod) {
					bindings = append(bindings, cluster.Binding{Pod: pod.Name, Node: c.Nodes[0].Name, Devices: granted(pod)})
				}
			})
			return bindings, nil
		},
	}, props.Cases(200), props.WaiveIf(cluster.DevicesGranted, "a GPU's health is never read", func(c cluster.Cluster) bool {
		return slices.ContainsFunc(c.Nodes[0].Devices, func(d cluster.Device) bool { return d.Lost })
	}))
}

func gpuLedger(release func(*vgpu.GPUDevices, *corev1.Pod)) props.Suite {
	memory := props.Resources{"memory": 16384}
	return props.Ledger[*vgpu.GPUDevices, *corev1.Pod]{
		Build: func(props.Node) *vgpu.GPUDevices {
			return gpusOf(cluster.Device{Name: "gpu0", Capacity: memory}, cluster.Device{Name: "gpu1", Capacity: memory, Slots: 2})
		},
		Request: func(s *draw.Source, name string) *corev1.Pod {
			return k8s.Pod[*corev1.Pod](events.Pod{Name: name, Containers: draw.List(s, 1, 3, func(int) events.Container {
				return events.Container{Request: props.Resources{
					"volcano.sh/vgpu-number": s.Int64(1, 2), "volcano.sh/vgpu-memory": s.Int64(0, 8192), "volcano.sh/vgpu-cores": s.Int64(0, 100),
				}}
			})})
		},
		Try: fits, Allocate: allocate, Release: release,
	}
}

// SubResource is for a pod that is deleted.
func TestGPUSubResource(t *testing.T) {
	props.Test(t, gpuLedger((*vgpu.GPUDevices).SubResource), props.Ignore("Score"), props.Cases(100))
}

// Release is for an allocation that is rolled back.
func TestGPURelease(t *testing.T) {
	release := func(gpus *vgpu.GPUDevices, pod *corev1.Pod) { must(gpus.Release(fake.NewSimpleClientset(pod), pod)) }
	props.Test(t, gpuLedger(release), props.Ignore("Score"), props.Cases(20), props.Waive(props.LedgerRestores, "Release does nothing"))
}
