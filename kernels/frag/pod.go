package frag

import (
	"fmt"
	"strings"
	"unique"

	"github.com/schedkern/schedkern/kernels"
)

// A model is an interned name of a kind of GPU, so that two compare in one
// instruction. The zero model stands for the empty name.
type model = unique.Handle[string]

func modelNamed(name string) model {
	if name == "" {
		return model{}
	}
	return unique.Make(name)
}

// A Pod is a request for CPU and GPUs. The zero Pod asks for nothing.
type Pod struct {
	cpu    int64
	milli  int
	count  int
	models string
	names  []model // the names in models
	picky  bool    // a node that it fits may still not admit it
}

// NewPod returns a pod that asks for cpu, and for milli thousandths on each of
// count different GPUs. Either both are 0, or milli is 1 to 1000 and count is
// positive. Anything else, or a negative cpu, is refused with [kernels.ErrOutOfRange].
//
// Models lists the kinds of GPU that the pod accepts, separated by "|". The
// empty string accepts every node, and any other list without a name accepts
// every node that has a model.
func NewPod(cpu int64, milli, count int, models string) (Pod, error) {
	if cpu < 0 {
		return Pod{}, fmt.Errorf("%w: pod asks for %d milli-CPU", kernels.ErrOutOfRange, cpu)
	}
	if milli < 0 || milli > Whole || count < 0 || (milli == 0) != (count == 0) {
		return Pod{}, fmt.Errorf("%w: pod asks for %d thousandths of %d GPUs", kernels.ErrOutOfRange, milli, count)
	}
	p := Pod{cpu: cpu, milli: milli, count: count, models: models}
	p.picky = models != "" || p.split()
	for name := range strings.SplitSeq(models, "|") {
		if name != "" {
			p.names = append(p.names, modelNamed(name))
		}
	}
	return p, nil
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
func (p *Pod) Accepts(n *Node) bool { return p.accepts(n.model) }

func (p *Pod) accepts(m model) bool {
	if len(p.names) == 0 {
		return p.models == "" || m != model{}
	}
	found := false
	for _, name := range p.names { // no early exit: it would be mispredicted
		if name == m {
			found = true
		}
	}
	return found
}

// split reports whether p asks for a part of each of several GPUs.
func (p *Pod) split() bool { return p.count > 1 && p.milli < Whole }

// demand returns all the thousandths that p asks for. Counts that no node can
// meet are treated alike, which keeps the product small.
func (p *Pod) demand() int { return p.milli * min(p.count, kernels.MaxGPUs+1) }
