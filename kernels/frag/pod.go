package frag

import (
	"fmt"
	"iter"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// A Pod is a request for CPU and GPUs. It is a plain value, which assignment
// copies. The zero Pod asks for nothing.
type Pod struct {
	cpu    int64
	milli  int
	count  int
	picky  bool  // a node that it fits may still not admit it
	names  uint8 // in models; all numbers past the length of keys count as one
	models string
	keys   [4]modelKey // of the first names, filled up with the very first
}

// NewPod returns a pod that asks for cpu, and for milli thousandths on each of
// count different GPUs. Either both are 0, or milli is 1 to 1000 and count is
// positive. Anything else, or a negative cpu, is refused with [kernels.ErrOutOfRange].
//
// Models lists the kinds of GPU that the pod accepts, separated by "|". The
// empty string accepts every node, and any other list without a name accepts
// every node that has a model.
func NewPod(cpu int64, milli, count int, models string) (p Pod, err error) {
	err = p.Load(cpu, milli, count, models)
	return p, err
}

// Load is [NewPod] in place, which spares a copy. A refusal leaves the zero Pod.
func (p *Pod) Load(cpu int64, milli, count int, models string) error {
	*p = Pod{}
	if cpu < 0 {
		return fmt.Errorf("%w: pod asks for %d milli-CPU", kernels.ErrOutOfRange, cpu)
	}
	if milli < 0 || milli > Whole || count < 0 || (milli == 0) != (count == 0) {
		return fmt.Errorf("%w: pod asks for %d thousandths of %d GPUs", kernels.ErrOutOfRange, milli, count)
	}
	p.cpu, p.milli, p.count, p.models = cpu, milli, count, models
	p.picky = models != "" || p.split()
	for name := range p.modelNames() {
		if p.names++; int(p.names) > len(p.keys) {
			break
		}
		key := keyOf(name)
		if p.keys[p.names-1] = key; p.names == 1 {
			p.keys = [...]modelKey{key, key, key, key}
		}
	}
	return nil
}

// CPU returns the thousandths of a core that p asks for.
func (p *Pod) CPU() int64 { return p.cpu }

// Milli returns the thousandths that p asks for on each of its GPUs.
func (p *Pod) Milli() int { return p.milli }

// GPUs returns how many GPUs p asks for.
func (p *Pod) GPUs() int { return p.count }

// Models returns the list of models as it was given to [NewPod].
func (p *Pod) Models() string { return p.models }

// Shared reports whether p asks for a part of one GPU.
func (p *Pod) Shared() bool { return p.count == 1 && p.milli < Whole }

// Accepts reports whether p may run on n's model.
func (p *Pod) Accepts(n *Node) bool { return p.models == "" || p.accepts(n.key, n.model) }

// accepts is for a pod that has a list of models.
func (p *Pod) accepts(key modelKey, model string) bool {
	if p.names == 0 {
		return model != ""
	}
	listed := p.hasKey(key)
	if key.hashed() && listed || int(p.names) > len(p.keys) && !listed {
		for name := range p.modelNames() {
			if name == model {
				return true
			}
		}
		return false
	}
	return listed
}

// hasKey has no branch, which would be mispredicted.
func (p *Pod) hasKey(k modelKey) bool {
	return min(p.keys[0]^k, p.keys[1]^k, p.keys[2]^k, p.keys[3]^k) == 0
}

// modelNames yields the names in p's list of models.
func (p *Pod) modelNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := p.models; rest != ""; {
			name, after, _ := strings.Cut(rest, "|")
			if name != "" && !yield(name) {
				return
			}
			rest = after
		}
	}
}

// split reports whether p asks for a part of each of several GPUs.
func (p *Pod) split() bool { return p.count > 1 && p.milli < Whole }

// demand returns all the thousandths that p asks for. Counts that no node can
// meet are treated alike, which keeps the product small.
func (p *Pod) demand() int { return p.milli * min(p.count, kernels.MaxGPUs+1) }
