package gpu

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/utils/ptr"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
)

// A device's name is unique only within its driver's pool.
type (
	poolID   struct{ driver, pool string }
	deviceID struct {
		poolID
		device string
	}
)

// A published device is one of a ResourceSlice.
type published struct {
	*Device
	pool     *Pool
	capacity map[resourcev1.QualifiedName]resourcev1.DeviceCapacity
}

// addDRA adds the GPUs of the ResourceSlices, and charges the claims to them.
func (inv *Inventory) addDRA(nodes map[string]*Node) {
	newest := map[poolID]int64{}
	for _, slice := range inv.cluster.Slices {
		id := poolID{slice.Spec.Driver, slice.Spec.Pool.Name}
		newest[id] = max(newest[id], slice.Spec.Pool.Generation)
	}
	devices := map[deviceID]published{}
	for _, slice := range inv.cluster.Slices {
		id := poolID{slice.Spec.Driver, slice.Spec.Pool.Name}
		if slice.Spec.Pool.Generation < newest[id] || !accelerator.MatchString(id.driver) {
			continue
		}
		for _, d := range slice.Spec.Devices {
			name, offer := cmp.Or(slice.Spec.NodeName, ptr.Deref(d.NodeName, "")), poolFor(id.driver, &d.Device)
			if offer == nil || name == "" {
				inv.doubts.Add("is a device of "+id.driver+notUnderstood, "DRA device", id.pool+"/"+d.Name)
				continue
			}
			if nodes[name] == nil {
				nodes[name] = &Node{Name: name}
				inv.doubts.Add("known only from ResourceSlices, so nothing but its GPUs is taken into account", "node", name)
			}
			devices[deviceID{id, d.Name}] = nodes[name].publish(offer, &d.Device)
		}
	}
	if len(devices) > 0 {
		inv.cluster.Expect(cluster.Claims)
	} else if slices.ContainsFunc(inv.cluster.Pods, func(p *cluster.Pod) bool { return slices.Contains(p.Constraints, cluster.DeviceClaims) }) {
		inv.cluster.Expect(cluster.Slices)
	}
	for _, claim := range inv.cluster.Claims {
		if claim.Status.Allocation != nil {
			inv.chargeClaim(claim, devices)
		}
	}
}

// poolFor returns an empty pool for such a device, or nil if it is not understood.
// Its resource is the one that the vendor's device plugin would use.
func poolFor(driver string, d *resourcev1.Device) *Pool {
	attribute := func(name string) string {
		return ptr.Deref(cmp.Or(d.Attributes[resourcev1.QualifiedName(name)].StringValue, d.Attributes[resourcev1.QualifiedName(driver+"/"+name)].StringValue), "")
	}
	vendor, ok := strings.CutPrefix(driver, "gpu.")
	model := cmp.Or(attribute("productName"), attribute("model"))
	switch kind := attribute("type"); {
	case !ok:
	case kind == "" || kind == "gpu" || kind == "amdgpu":
		return &Pool{Resource: corev1.ResourceName(vendor + "/gpu"), Model: model, Size: 1}
	case kind == "mig" && len(d.ConsumesCounters) == 0 && migProfile.MatchString(attribute("profile")):
		// Instances that consume counters are only possible ones, and overlap.
		profile := attribute("profile")
		return &Pool{Resource: corev1.ResourceName(vendor + "/mig-" + profile), Model: model, Size: migSize(profile, model)}
	}
	return nil
}

func (n *Node) publish(offer *Pool, d *resourcev1.Device) published {
	pool := n.Pool(offer.Resource)
	if pool == nil {
		pool, n.Pools = offer, append(n.Pools, offer)
	}
	device := &Device{name: d.Name}
	if ptr.Deref(d.AllowMultipleAllocations, false) {
		device.memory, device.cores, pool.divisible = 1, 100, true
	}
	pool.Devices = append(pool.Devices, device)
	return published{device, pool, d.Capacity}
}

// chargeClaim takes a claim's devices. Pods that share a claim hold equal parts of
// it, and the first of them stands for all as a usual pod.
func (inv *Inventory) chargeClaim(claim *resourcev1.ResourceClaim, devices map[deviceID]published) {
	var pods []*cluster.Pod
	for _, consumer := range claim.Status.ReservedFor {
		if pod := inv.cluster.Pod(claim.Namespace + "/" + consumer.Name); pod != nil && consumer.Resource == "pods" {
			pods = append(pods, pod)
		}
	}
	for _, result := range claim.Status.Allocation.Devices.Results {
		d, ok := devices[deviceID{poolID{result.Driver, result.Pool}, result.Device}]
		switch {
		case ptr.Deref(result.AdminAccess, false): // for monitoring: it keeps no one out
		case ok:
			part := d.consumed(result)
			d.take(portion{memory: part})
			for _, pod := range pods {
				inv.hold(pod, d.pool.Resource, part*d.pool.Size/float64(len(pods)))
			}
			if len(pods) > 0 {
				inv.addClaimed(pods[0], d.pool.Resource, part)
			}
		case accelerator.MatchString(result.Driver):
			inv.doubts.Add("holds a device of "+result.Driver+" that is not among the counted GPUs", "claim", claim.Namespace+"/"+claim.Name)
		}
	}
}

// consumed returns the largest part of any of d's capacities that a result takes.
func (d published) consumed(result resourcev1.DeviceRequestAllocationResult) (part float64) {
	for name, amount := range result.ConsumedCapacity {
		if capacity := d.capacity[name].Value; !capacity.IsZero() {
			part = max(part, amount.AsApproximateFloat64()/capacity.AsApproximateFloat64())
		}
	}
	return cmp.Or(min(part, 1), 1)
}

func (inv *Inventory) addClaimed(pod *cluster.Pod, resource corev1.ResourceName, part float64) {
	asks := inv.asks[pod]
	i := slices.IndexFunc(asks, func(a Ask) bool { return a.Resource == resource })
	if i < 0 {
		i, asks = len(asks), append(asks, Ask{Resource: resource})
	}
	if asks[i].Count++; part < 1 {
		asks[i].memoryPercent = max(asks[i].memoryPercent, 100*part)
	}
	inv.asks[pod] = asks
}
