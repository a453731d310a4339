// Package gpu finds a cluster's GPUs, in each of the forms that nodes offer them
// in, and measures how much of the idle ones the usual pods cannot use.
package gpu

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
)

// An Inventory is a cluster's GPUs, and who holds them.
type Inventory struct {
	Nodes []*Node // those that have GPUs, by name

	cluster *cluster.Cluster
	held    map[*cluster.Pod]map[corev1.ResourceName]float64
	asks    map[*cluster.Pod][]Ask        // from its DRA claims, or else from its requests
	sample  map[corev1.ResourceName]*Pool // the first pool of each resource
	doubts  cluster.Tally
}

// Find takes the inventory of c, and adds to its warnings each form of GPU that it
// sees but does not understand.
func Find(c *cluster.Cluster) *Inventory {
	inv := &Inventory{
		cluster: c, held: map[*cluster.Pod]map[corev1.ResourceName]float64{},
		asks: map[*cluster.Pod][]Ask{}, sample: map[corev1.ResourceName]*Pool{},
	}
	nodes := map[string]*Node{}
	for _, machine := range c.Nodes {
		nodes[machine.Name] = &Node{Name: machine.Name, Machine: machine}
	}
	inv.addDRA(nodes)
	for _, pod := range c.Pods {
		inv.addRequests(pod)
	}
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		n := nodes[name]
		if n.Machine != nil {
			inv.addRegistered(n)
			inv.addAllocatable(n)
			n.Pools = slices.DeleteFunc(n.Pools, func(p *Pool) bool { return len(p.Devices) == 0 })
			inv.chargePods(n)
		}
		if len(n.Pools) > 0 {
			inv.Nodes = append(inv.Nodes, n)
		}
		for _, pool := range n.Pools {
			if inv.sample[pool.Resource] == nil {
				inv.sample[pool.Resource] = pool
			}
		}
	}
	c.Warnings = append(c.Warnings, inv.doubts.Lines()...)
	return inv
}

// Held returns the GPUs that a bound pod holds, by resource.
func (inv *Inventory) Held(pod *cluster.Pod) map[corev1.ResourceName]float64 { return inv.held[pod] }

// Demand returns the GPUs that a pod holds or, if it holds none, asks for.
func (inv *Inventory) Demand(pod *cluster.Pod) (gpus float64) {
	for _, ask := range inv.asks[pod] {
		if held, ok := inv.held[pod][ask.Resource]; ok {
			gpus += held
		} else {
			gpus += inv.size(ask)
		}
	}
	return gpus
}

// size returns the GPUs that an ask comes to, on the first node that offers them.
func (inv *Inventory) size(ask Ask) float64 {
	if pool := inv.sample[ask.Resource]; pool != nil {
		return float64(ask.Count) * ask.portionOf(pool.Devices[0]).size() * pool.Size
	}
	return float64(ask.Count) * migSize(string(ask.Resource), "")
}

func (inv *Inventory) hold(pod *cluster.Pod, resource corev1.ResourceName, gpus float64) {
	if inv.held[pod] == nil {
		inv.held[pod] = map[corev1.ResourceName]float64{}
	}
	inv.held[pod][resource] += gpus
}

// chargePods takes from n's devices what its pods hold. Pods whose devices are
// named go first, and those of DRA have gone already.
// The others take the first devices that have room.
func (inv *Inventory) chargePods(n *Node) {
	var unnamed []*cluster.Pod
	for _, pod := range n.Machine.Pods {
		if inv.held[pod] == nil && !inv.chargeAssigned(n, pod) {
			unnamed = append(unnamed, pod)
		}
	}
	for _, pod := range unnamed {
		for _, ask := range inv.asks[pod] {
			pool, left := n.Pool(ask.Resource), ask.Count
			if pool != nil {
				if pool.divisible {
					inv.doubts.Add("no annotation says which shared GPU it is on, so it counts on the first with room", "pod", pod.ID())
				}
				left -= pool.takeFirst(ask)
				inv.hold(pod, ask.Resource, float64(ask.Count)*ask.portionOf(pool.Devices[0]).size()*pool.Size)
			}
			if left > 0 {
				inv.doubts.Add("holds more "+string(ask.Resource)+" than its node offers", "pod", pod.ID())
			}
		}
	}
}

// accelerator matches the name of a resource or a DRA driver that probably is one.
var accelerator = regexp.MustCompile(`(?i)gpu|vcuda|^nvidia\.com/mig|^amd\.com/|gaudi|neuron|/tpu|ascend|/v?mlu|/dcu`)

// addRequests notes what a pod asks for in its requests and annotations.
func (inv *Inventory) addRequests(pod *cluster.Pod) {
	if len(pod.DeviceRequests) > 0 && inv.asks[pod] == nil {
		inv.asks[pod] = asksOf(pod)
		for _, name := range pod.Request.Names() {
			if !IsResource(name) && accelerator.MatchString(string(name)) {
				inv.doubts.Add("asks for "+string(name)+notUnderstood, "pod", pod.ID())
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(pod.GPUAnnotations)) {
		if key == "gpu-fraction" || key == "gpu-memory" || strings.HasSuffix(key, "use-gputype") || strings.HasSuffix(key, "use-gpuuuid") {
			inv.doubts.Add("has the annotation "+key+notUnderstood, "pod", pod.ID())
		}
	}
}

const notUnderstood = ", which is not understood and is left out of the GPU counts"
