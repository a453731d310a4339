package unseen

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// A gpu is a device with what is left of it.
type gpu struct {
	cluster.Device
	memory, cores int64
	users         int
}

func (g *gpu) take(share props.Resources, slots int) {
	g.memory, g.cores, g.users = g.memory-share["memory"], g.cores-share["cores"], g.users+slots
}

func (g *gpu) fits(share props.Resources) bool {
	return share["memory"] <= g.memory && share["cores"] <= g.cores && (g.Slots == 0 || g.users < g.Slots)
}

// gpusOf rebuilds the use of a node's devices from the pods that run there.
func gpusOf(c cluster.Cluster, node cluster.Node, slotPerPod bool) (gpus []*gpu) {
	for _, d := range node.Devices {
		g := &gpu{Device: d, memory: d.Capacity["memory"], cores: d.Capacity["cores"]}
		for _, pod := range c.Pods() {
			slots := 1
			for _, container := range pod.Containers {
				if pod.Node == node.Name && slices.Contains(container.Devices, d.Name) {
					g.take(container.Share, slots)
					if slotPerPod {
						slots = 0
					}
				}
			}
		}
		gpus = append(gpus, g)
	}
	return gpus
}

// grant gives each container the fullest devices that it fits on, or else the emptiest.
func grant(gpus []*gpu, pod cluster.Pod, emptiest bool) (granted [][]string, ok bool) {
	for _, container := range pod.Containers {
		slices.SortStableFunc(gpus, func(a, b *gpu) int { return cmp.Or(cmp.Compare(a.memory, b.memory), cmp.Compare(a.cores, b.cores)) })
		if emptiest {
			slices.Reverse(gpus)
		}
		var names []string
		for _, g := range gpus {
			if len(names) < container.Count && g.fits(container.Share) {
				g.take(container.Share, 1)
				names = append(names, g.Name)
			}
		}
		if len(names) < container.Count {
			return nil, false
		}
		granted = append(granted, names)
	}
	return granted, true
}

func covers(free, request props.Resources) bool {
	for r, amount := range request {
		if amount > 0 && amount > free[r] {
			return false
		}
	}
	return true
}

// packSuite tests a placement whose policy is to pack shared devices.
func packSuite(slotPerPod, emptiest bool) props.Suite {
	return cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.SharedDevices, Without: cluster.WholeDevices},
		Place: func(c cluster.Cluster) (bindings []cluster.Binding, _ error) {
			for _, pod := range c.Pods() {
				for _, node := range c.Nodes {
					if pod.Node != "" || !covers(c.Free(node.Name), pod.Request) {
						continue
					}
					if devices, ok := grant(gpusOf(c, node, slotPerPod), pod, emptiest); ok {
						b := cluster.Binding{Pod: pod.Name, Node: node.Name, Devices: devices}
						bindings, c = append(bindings, b), c.Apply(cluster.Decision{Bind: []cluster.Binding{b}})
						break
					}
				}
			}
			return bindings, nil
		},
	}
}

func oneSlotPerPod(faulty bool) props.Suite  { return packSuite(faulty, false) }
func policyReversed(faulty bool) props.Suite { return packSuite(false, faulty) }

// staleDeviceAllocator finds whole devices for one container after another, and evicts where too few are free.
func staleDeviceAllocator(faulty bool) props.Suite {
	held := func(p cluster.Pod) (n int) {
		for _, container := range p.Containers {
			n += len(container.Devices)
		}
		return n
	}
	onNode := func(c cluster.Cluster, node cluster.Node) (d cluster.Decision, ok bool) {
		job, free := c.Pending(), len(node.Devices)
		var candidates []cluster.Pod
		for j, p := range c.Pods() {
			if p.Node == node.Name {
				free -= held(p)
				if j.Priority < job.Priority {
					candidates = append(candidates, p)
				}
			}
		}
		pod := job.Ready()[0]
		for _, container := range pod.Containers {
			fresh := free
			for _, p := range candidates {
				if fresh < container.Count && held(p) > 0 && !slices.Contains(d.Evict, p.Name) {
					fresh, d.Evict = fresh+held(p), append(d.Evict, p.Name)
				}
			}
			if fresh < container.Count {
				return d, false
			}
			if !faulty {
				free = fresh
			}
			free = max(free-container.Count, 0)
		}
		fits := func() bool { return covers(c.Apply(d).Free(node.Name), pod.Request) }
		for _, p := range candidates {
			if !slices.Contains(d.Evict, p.Name) && !fits() {
				d.Evict = append(d.Evict, p.Name)
			}
		}
		return d, fits()
	}
	return cluster.Preemption[cluster.Cluster]{
		Shape:    cluster.Shape{With: cluster.Devices},
		Eligible: func(p, v cluster.Job) bool { return v.Priority < p.Priority },
		Preempt: func(c cluster.Cluster) (cluster.Decision, error) {
			for _, node := range c.Nodes {
				if d, ok := onNode(c, node); ok {
					return d, nil
				}
			}
			return cluster.Decision{}, nil
		},
	}
}
