package replay

import (
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/kernels"
)

// NodesLike returns a cluster of count machines like the one in a hardware
// profile. As in Kubernetes, each logical CPU counts as a core. Each MIG instance
// is a GPU of its own, and a lost card is none. A machine whose usable GPUs are of
// several models has no model, and so takes only the pods that accept any.
func NodesLike(p *hwprofile.Profile, count int) ([]trace.Node, error) {
	switch {
	case count < 1:
		return nil, fmt.Errorf("%w: a cluster of %d nodes", kernels.ErrOutOfRange, count)
	case count > kernels.MaxNodes:
		return nil, fmt.Errorf("%w: more than MaxNodes (%d) nodes", kernels.ErrTooLarge, kernels.MaxNodes)
	case len(p.GPUs) == 0:
		return nil, fmt.Errorf("the profile has no GPU (%s)", p.NoGPU)
	case !p.CPU.Threads.Known || !p.Memory.Known:
		return nil, errors.New("the profile lacks the number of logical CPUs or the size of memory")
	}
	node := trace.Node{
		CPU:    1000 * min(int64(p.CPU.Threads.Value), trace.MaxCPU), // Check refuses that much, and it cannot wrap
		Memory: int64(p.Memory.Value) >> 20,
	}
	for i := range p.GPUs {
		gpu := &p.GPUs[i]
		switch devices := gpu.Devices(); {
		case !devices.Known:
			return nil, fmt.Errorf("GPU %d has MIG on, but its instances are unknown", gpu.Index)
		case devices.Value == 0:
		case node.GPUs == 0:
			node.GPUs, node.Model = devices.Value, gpu.Model.Value
		default:
			if node.GPUs += devices.Value; gpu.Model.Value != node.Model {
				node.Model = ""
			}
		}
	}
	if node.GPUs == 0 {
		return nil, errors.New("the profile has no usable GPU: each is lost, or has MIG on and no instance")
	}
	nodes := make([]trace.Node, count)
	for i := range nodes {
		node.Name = fmt.Sprintf("node-%07d", i)
		nodes[i] = node
	}
	return nodes, node.Check()
}
