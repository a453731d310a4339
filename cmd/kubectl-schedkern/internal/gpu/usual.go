package gpu

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A Shape stands for the pods that ask for the same and may run on the same nodes.
type Shape struct {
	Example *cluster.Pod
	Pods    int
	Weight  float64           // its part of the usual pods
	Ask     Ask               // the first of its requests for GPUs
	GPUs    float64           // what the example holds or asks for
	Others  cluster.Resources // all else that it asks for
}

// maxShapes bounds the work for each node.
const maxShapes = 200

// Usual returns the commonest shapes of pods that ask for GPUs, bound or waiting.
// As in the paper, they cover 95% of such pods. Unlike there, a pod that asks for
// no GPU is left out, since it would make every idle GPU look partly wasted.
func (inv *Inventory) Usual() ([]*Shape, error) {
	census, err := frag.NewCensus(frag.PaperRecipe())
	if err != nil {
		return nil, err
	}
	shapes := map[string]*Shape{}
	for _, pod := range inv.cluster.Pods {
		asks := inv.asks[pod]
		if len(asks) == 0 {
			continue
		}
		s := &Shape{Example: pod, Ask: asks[0], GPUs: inv.Demand(pod), Others: maps.Clone(pod.Request)}
		maps.DeleteFunc(s.Others, func(name corev1.ResourceName, amount int64) bool {
			return amount == 0 || name == s.Ask.Resource || IsPortion(name) || name == "nvidia.com/priority"
		})
		key, err := s.key()
		if err != nil {
			return nil, err
		}
		shapes[key] = cmp.Or(shapes[key], s)
		shapes[key].Pods++
		// The census tells pods apart by CPU, GPUs and a text, which here is all the rest.
		counted, err := frag.NewPod(s.Others[corev1.ResourceCPU], frag.Whole, int(min(s.Ask.Count, maxDevices)), key)
		if err := cmp.Or(err, census.Add(&counted, 1)); err != nil {
			return nil, err
		}
	}
	var usual []*Shape
	for _, entry := range census.AppendTypical(nil) {
		s := shapes[entry.Pod.Models()]
		s.Weight, usual = entry.Freq, append(usual, s)
	}
	if len(usual) > maxShapes {
		inv.cluster.Warnf("the usual pods have %d shapes, so an even sample of at most %d stands for them", len(usual), maxShapes)
		usual = sample(usual)
	}
	return usual, nil
}

func (s *Shape) key() (string, error) {
	placement := s.Example.Placement
	placement.Tolerations = slices.Clone(placement.Tolerations)
	for i := range placement.Tolerations {
		placement.Tolerations[i].TolerationSeconds = nil // it plays no part in scheduling
	}
	key, err := json.Marshal(struct {
		Ask       Ask
		Portion   [3]float64
		Others    cluster.Resources
		Placement cluster.Placement
	}{s.Ask, [3]float64{s.Ask.memory, s.Ask.memoryPercent, s.Ask.coresPercent}, s.Others, placement})
	return string(key), err
}

// sample is systematic sampling: it lays the weights end to end, and keeps the
// shapes under maxShapes evenly spaced points. Keeping the first shapes instead
// would favour large pods, since those win the census's ties.
func sample(shapes []*Shape) (kept []*Shape) {
	var sum, points float64
	for _, s := range shapes {
		sum += s.Weight
		if passed := math.Round(sum * maxShapes); passed > points {
			s.Weight, points = (passed-points)/maxShapes, passed
			kept = append(kept, s)
		}
	}
	return kept
}
