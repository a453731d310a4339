package replay

import (
	"fmt"
	"slices"
)

// Why a pod may fit no node even when the node is empty.
const (
	noSuchModel  = "no node has a GPU model that they accept"
	severalNodes = "they ask for more GPUs than any node of their models has; a pod runs on one node, so a job that needs several nodes must have a row for each"
	tooLarge     = "they ask for more CPU or memory than a node with their GPUs has; are their units the cluster's, or do they need several nodes?"
)

// misfits warns, once for each cause, of the pods that fit no empty node. They
// count as refused under every policy.
func (w *workload) misfits(c *cluster) (warnings []string) {
	causes := make([]string, len(w.shapes))
	for shape := range w.shapes {
		causes[shape] = c.whyMisfit(&w.shapes[shape])
	}
	for _, cause := range []string{noSuchModel, severalNodes, tooLarge} {
		count, example := 0, ""
		for i, shape := range slices.Backward(w.shapeOf) {
			if causes[shape] == cause {
				count, example = count+1, w.Pods[i].Name
			}
		}
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf("%d of the %d pods of %q, such as %q, fit no node even when it is empty: %s",
				count, len(w.Pods), w.Name, example, cause))
		}
	}
	return warnings
}

// whyMisfit returns "" if the pod fits an empty node.
func (c *cluster) whyMisfit(p *Pod) string {
	cause := noSuchModel
	for i := range c.kinds {
		switch n := &c.kinds[i]; {
		case n.Fits(p):
			return ""
		case !p.accepts[n.model]:
		case n.GPUs() >= p.GPUs():
			cause = tooLarge
		case cause == noSuchModel:
			cause = severalNodes
		}
	}
	return cause
}
