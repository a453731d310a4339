package replay

import (
	"math"

	"github.com/schedkern/schedkern/kernels/frag"
)

// FGDBalance returns the policy "fgd-balance", which places a pod where it has the
// highest gain by [frag.Balance], in whole thousandths of a GPU. It is not one of
// the paper's, and its score uses nothing that a policy outside this package cannot.
func FGDBalance() Policy {
	const name = "fgd-balance"
	return PerExperiment(name, func(typical []frag.Entry) (Policy, error) {
		balance, err := frag.NewBalance(typical)
		const cpuOnlyMost = 0 // taking only CPU never lowers the waste
		return &scored{name: name, cpuOnlyMost: cpuOnlyMost, score: func(n *Node, p *Pod) (score, gpu int) {
			node, pod := n.Frag(), p.Frag()
			gain, gpu, _ := balance.Score(&node, &pod) // only feasible nodes are scored
			return int(math.Round(gain)), gpu
		}}, err
	})
}
