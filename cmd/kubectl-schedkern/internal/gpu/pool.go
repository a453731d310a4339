package gpu

import (
	"math"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A Node is a machine with GPUs.
type Node struct {
	Name    string
	Machine *cluster.Node // nil if only its ResourceSlices are in the input
	Pools   []*Pool
}

// A Pool is the devices of one node that pods ask for by one resource name.
type Pool struct {
	Resource corev1.ResourceName
	Model    string
	Size     float64 // of each device, in GPUs: below 1 for a replica or a MIG instance
	Devices  []*Device

	divisible bool // whether a pod may ask for a part of a device
}

// A Device is what a pod gets for asking for one of a pool's resource.
type Device struct {
	name string

	// Of a device that HAMi or Volcano divides: its memory and its percentage of
	// the cores, in the units that pods ask for, and how many pods may share it.
	memory, cores, slots float64

	used    portion
	tenants float64
}

// A portion is a part of a device, from 0 to 1 in each respect.
type portion struct{ memory, cores float64 }

var whole = portion{1, 1}

func (p portion) size() float64 { return min(max(p.memory, p.cores), 1) }

// Free returns the part of d that no pod holds, from 0 to 1.
func (d *Device) Free() float64 {
	if d.slots > 0 && d.tenants >= d.slots {
		return 0
	}
	return 1 - d.used.size()
}

// freeMilli is Free in the kernels' unit.
func (d *Device) freeMilli() int { return int(math.Round(d.Free() * frag.Whole)) }

func (d *Device) take(p portion) {
	d.used = portion{d.used.memory + p.memory, d.used.cores + p.cores}
	d.tenants++
}

// Total returns the pool's size in GPUs.
func (p *Pool) Total() float64 { return float64(len(p.Devices)) * p.Size }

// Idle returns how many of the pool's GPUs no pod holds.
func (p *Pool) Idle() float64 {
	var free float64
	for _, d := range p.Devices {
		free += d.Free()
	}
	return free * p.Size
}

// Pool returns nil if n does not offer the resource.
func (n *Node) Pool(resource corev1.ResourceName) *Pool {
	for _, p := range n.Pools {
		if p.Resource == resource {
			return p
		}
	}
	return nil
}

// takeFirst returns how many devices had room.
func (p *Pool) takeFirst(ask Ask) (taken int64) {
	for _, d := range p.Devices {
		if taken < ask.Count && d.freeMilli() >= ask.milliOf(d) {
			d.take(ask.portionOf(d))
			taken++
		}
	}
	return taken
}
