package frag

import (
	"errors"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

// scoredPods is how many of a cluster's commonest pods are scored in turn.
const scoredPods = 32

// scoreCluster is the operation of frag-score-1213-trace, on the nodes of a skyline
// case. All of its pods are typical.
func scoreCluster(cases []fragref.SkylineIn) (family.Setup, error) {
	if len(cases) != 1 || len(cases[0].Nodes) == 0 || len(cases[0].Pods) == 0 {
		return nil, errors.New("want one case, which has nodes and pods")
	}
	census, err := fragref.Typical(fragref.TypicalIn{Pods: cases[0].Pods, CPUPods: true, Threshold: 100})
	s := sample{typical: census.Typical, nodes: cases[0].Nodes}
	for _, entry := range s.typical[:min(len(s.typical), scoredPods)] {
		s.pods = append(s.pods, entry.Pod)
	}
	return scoreAll.On(family.Given(s)), err
}
