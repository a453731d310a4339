package frag

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// NewNode returns a node with cpu free, which may be negative, and with the
// free thousandths of each GPU, 0 to 1000, by device index. It refuses other
// amounts with [kernels.ErrOutOfRange], and more than [kernels.MaxGPUs] with
// [kernels.ErrTooLarge].
func NewNode(cpu int64, gpus []int, model string) (n Node, err error) {
	err = n.Load(cpu, gpus, model)
	return n, err
}

// Load is [NewNode] in place, which spares a copy. A refusal leaves the zero Node.
func (n *Node) Load(cpu int64, gpus []int, model string) error {
	if len(gpus) > kernels.MaxGPUs {
		*n = Node{}
		return refuseGPUs(gpus)
	}
	n.cpu, n.model, n.key, n.devices = cpu, model, keyOf(model), uint8(len(gpus))
	*(*[8]part)(n.parts[:]) = [8]part{}
	if n.partial > 8 {
		clear(n.parts[:])
	}

	// Branches on the GPUs of a real cluster would be mispredicted. So every GPU is
	// stored as a part, and is overwritten by the next unless it is partly used.
	var sum tally
	var idle uint64
	for gpu, free := range gpus {
		if !validFree(free) {
			*n = Node{}
			return refuseGPUs(gpus)
		}
		n.parts[sum&lastGPU] = newPart(free, gpu)
		sum += tallies[free]
		idle |= uint64(tallies[free]>>idlesShift) << (gpu & lastGPU)
	}
	partial := uint8(sum)
	if partial < kernels.MaxGPUs {
		n.parts[partial] = 0
	}
	n.idle, n.idles, n.partial, n.total = idle, uint8(sum>>idlesShift), partial, int32(uint16(sum>>totalShift))

	n.sortParts()
	return nil
}

// sortParts sorts the first four without a branch, and inserts any others.
func (n *Node) sortParts() {
	descending := func(a, b uint32) (_, _ uint32) { return max(a, b), min(a, b) }
	p := &n.parts
	a, b := descending(uint32(p[0]), uint32(p[1]))
	c, d := descending(uint32(p[2]), uint32(p[3]))
	a, c = descending(a, c)
	b, d = descending(b, d)
	b, c = descending(b, c)
	p[0], p[1], p[2], p[3] = part(a), part(b), part(c), part(d)
	for i := 4; i < int(n.partial); i++ {
		n.insertPart(p[i], i)
	}
}

// A tally counts GPUs in one word: the partly used ones in its lowest byte, the free
// thousandths above that, and the idle ones in its highest byte.
type tally uint32

const (
	totalShift = 8
	idlesShift = 24
)

// tallies holds that of one GPU, by its free thousandths.
var tallies = func() (t [Whole + 1]tally) {
	for free := 1; free < Whole; free++ {
		t[free] = tally(free<<totalShift | 1)
	}
	t[Whole] = Whole<<totalShift | 1<<idlesShift
	return t
}()

func validFree(free int) bool { return uint(free) <= Whole }

// refuseGPUs says what is wrong with gpus.
func refuseGPUs(gpus []int) error {
	if len(gpus) > kernels.MaxGPUs {
		return fmt.Errorf("%w: %d GPUs on a node, MaxGPUs is %d", kernels.ErrTooLarge, len(gpus), kernels.MaxGPUs)
	}
	gpu := slices.IndexFunc(gpus, func(free int) bool { return !validFree(free) })
	return fmt.Errorf("%w: GPU %d has %d thousandths free", kernels.ErrOutOfRange, gpu, gpus[gpu])
}
