package frag

import (
	"math/bits"

	"github.com/schedkern/schedkern/kernels"
)

// A Node is what a machine has free. It is a plain value, which assignment
// copies. The zero Node has no CPU, no GPUs and no model.
type Node struct {
	// Most GPUs of a real cluster are either idle or used up. The idle ones are
	// a bit set and the used-up ones are left out, so only the rest cost time.
	cpu     int64
	model   string
	key     modelKey
	idle    uint64 // bit j: GPU j has all its thousandths
	total   int32  // free thousandths of all GPUs
	devices uint8
	idles   uint8 // bits in idle
	partial uint8 // elements of parts in use; the rest are 0
	parts   [kernels.MaxGPUs]part

	_ [16]byte // in a large slice, all that a node of 8 GPUs uses is then one cache line
}

// A part is a partly used GPU: its free thousandths above the six bits of its
// tag. A node keeps them in descending order.
type part uint16

const (
	tagBits = 6
	lastGPU = 1<<tagBits - 1
)

// tag turns an index around, so that of two GPUs the preferred one is the greater.
func tag(gpu int) int { return lastGPU - gpu }

func newPart(free, gpu int) part { return part(free<<tagBits | tag(gpu)) }
func (p part) free() int         { return int(uint(p) >> tagBits) }
func (p part) tag() int          { return int(p) & lastGPU }
func (p part) gpu() int          { return lastGPU - p.tag() }

// CPU returns the free thousandths of a core.
func (n *Node) CPU() int64 { return n.cpu }

// GPUs returns the number of devices, free or not.
func (n *Node) GPUs() int { return int(n.devices) }

// Total returns the free thousandths of all GPUs together.
func (n *Node) Total() int { return int(n.total) }

// Model returns the kind of the node's GPUs.
func (n *Node) Model() string { return n.model }

// Free returns the free thousandths of one GPU, and 0 if n has no such GPU.
func (n *Node) Free(gpu int) int {
	if n.idle>>uint(gpu)&1 != 0 {
		return Whole
	}
	for _, p := range n.used() {
		if p.gpu() == gpu {
			return p.free()
		}
	}
	return 0
}

// fillGPUs returns the free thousandths by device index, in buf, which must be all 0.
func (n *Node) fillGPUs(buf *[kernels.MaxGPUs]int) []int {
	for idle := n.idle; idle != 0; idle &= idle - 1 {
		buf[bits.TrailingZeros64(idle)] = Whole
	}
	for _, p := range n.used() {
		buf[p.gpu()] = p.free()
	}
	return buf[:n.devices]
}

// Stranded returns the free thousandths on GPUs that have fewer than milli.
func (n *Node) Stranded(milli int) int {
	if milli > Whole {
		return n.Total()
	}
	stranded := 0
	for _, p := range n.used() {
		if free := p.free(); free < milli {
			stranded += free
		}
	}
	return stranded
}

// Fits reports whether n has the CPU and the GPUs for p, whatever the models.
func (n *Node) Fits(p *Pod) bool { return n.cpu >= p.cpu && n.gpusFit(p) }

func (n *Node) gpusFit(p *Pod) bool {
	missing := p.count - int(n.idles)
	return missing <= 0 || missing <= int(n.partial) && n.parts[missing-1].free() >= p.milli
}

// SetCPU sets the free thousandths of a core.
func (n *Node) SetCPU(cpu int64) { n.cpu = cpu }

// SetFree sets the free thousandths of one GPU. It refuses an unknown GPU, or an
// amount outside 0 to 1000, with [kernels.ErrOutOfRange].
func (n *Node) SetFree(gpu, free int) error {
	if gpu < 0 || gpu >= n.GPUs() || !validFree(free) {
		return kernels.ErrOutOfRange
	}
	n.remove(gpu)
	n.insert(gpu, free)
	return nil
}

// Place takes from n what p asks for. A shared pod goes on the given GPU. Any
// other pod ignores that argument and takes the idle GPUs of lowest index.
// Place refuses with [ErrBadPod], [ErrNoAccess] or [ErrNoFit].
func (n *Node) Place(p *Pod, gpu int) error {
	if !n.admits(p) {
		return n.refusal(p).Err()
	}
	if p.Shared() && n.Free(gpu) < p.milli {
		return ErrNoFit
	}
	n.take(p, gpu)
	return nil
}

// AppendGPUs appends, in ascending order, the GPUs that [Node.Place] would take
// with the same arguments. It appends none if Place would refuse.
func (n *Node) AppendGPUs(dst []int, p *Pod, gpu int) []int {
	if !n.admits(p) {
		return dst
	}
	if p.Shared() {
		if n.Free(gpu) < p.milli {
			return dst
		}
		return append(dst, gpu)
	}
	idle := n.idle
	for range p.count {
		dst = append(dst, bits.TrailingZeros64(idle))
		idle &= idle - 1
	}
	return dst
}

// admits reports whether p can go on n.
func (n *Node) admits(p *Pod) bool { return n.Fits(p) && !p.split() && p.Accepts(n) }

// refusal says why n does not admit p.
func (n *Node) refusal(p *Pod) Placement {
	switch {
	case p.split():
		return Placement{badPod}
	case !p.Accepts(n):
		return Placement{noAccess}
	}
	return Placement{noFit}
}

// take is Place without the checks.
func (n *Node) take(p *Pod, gpu int) {
	n.cpu -= p.cpu
	if p.Shared() {
		n.insert(gpu, n.remove(gpu)-p.milli)
		return
	}
	for range p.count {
		n.remove(n.firstIdle())
	}
}

// used returns the partly used GPUs, freest first.
func (n *Node) used() []part { return n.parts[:n.partial] }

// largestPool returns the thousandths of the idle GPUs or else of the freest one.
func (n *Node) largestPool() int { return max(int(n.idles)*Whole, n.parts[0].free()) }

// firstIdle returns the lowest index of an idle GPU, which must exist.
func (n *Node) firstIdle() int { return bits.TrailingZeros64(n.idle) }

// insert gives free thousandths to a GPU that has none.
func (n *Node) insert(gpu, free int) {
	n.total += int32(free)
	switch free {
	case 0:
	case Whole:
		n.idle |= 1 << gpu
		n.idles++
	default:
		n.insertPart(newPart(free, gpu), int(n.partial))
		n.partial++
	}
}

// insertPart sorts p into the first count parts.
func (n *Node) insertPart(p part, count int) {
	i := count & lastGPU
	for ; i > 0 && n.parts[i-1] < p; i-- {
		n.parts[i] = n.parts[i-1]
	}
	n.parts[i] = p
}

// remove takes all that a GPU has free, and returns it.
func (n *Node) remove(gpu int) int {
	if n.idle>>gpu&1 != 0 {
		n.idle &^= 1 << gpu
		n.idles--
		n.total -= Whole
		return Whole
	}
	for i, p := range n.used() {
		if p.gpu() == gpu {
			copy(n.parts[i:], n.used()[i+1:])
			n.partial--
			n.parts[n.partial] = 0 // equal nodes stay equal under ==
			n.total -= int32(p.free())
			return p.free()
		}
	}
	return 0
}
