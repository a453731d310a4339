package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A cluster is the empty nodes, sorted into kinds. Experiments share it.
type cluster struct {
	nodes  []trace.Node
	kindOf []int32 // by position in nodes
	kinds  []Node
	models []frag.Node // a node of each model, to ask pods about
	gpus   int
}

func newCluster(nodes []trace.Node) (*cluster, error) {
	if len(nodes) > kernels.MaxNodes {
		return nil, fmt.Errorf("%w: more than MaxNodes (%d) nodes", kernels.ErrTooLarge, kernels.MaxNodes)
	}
	c := &cluster{nodes: nodes}
	kinds, models := map[trace.Node]int32{}, map[string]int32{}
	for _, n := range nodes {
		if err := n.Check(); err != nil {
			return nil, fmt.Errorf("node %q: %w", n.Name, err)
		}
		n.Name = ""
		if _, known := kinds[n]; !known {
			free, err := frag.NewNode(n.CPU, slices.Repeat([]int{frag.Whole}, n.GPUs), n.Model)
			if err != nil {
				return nil, err
			}
			if _, known := models[n.Model]; !known {
				models[n.Model], c.models = int32(len(c.models)), append(c.models, free)
			}
			kind := Node{free: &freeGPUs{Node: free}, capacity: ptr.To(n), memory: n.Memory, model: models[n.Model]}
			for gpu := range n.GPUs {
				kind.free.byDevice[gpu] = frag.Whole
			}
			kind.measureRoom()
			kinds[n], c.kinds = int32(len(c.kinds)), append(c.kinds, kind)
		}
		c.kindOf = append(c.kindOf, kinds[n])
		c.gpus += n.GPUs
	}
	if c.gpus == 0 {
		return nil, errors.New("the cluster has no GPU, so there is no load to reach")
	}
	return c, nil
}

// A workload is a list of pods, sorted into shapes. Experiments share it.
type workload struct {
	Workload         // with models as the nodes spell them
	shapeOf  []int32 // by position in Pods
	shapes   []Pod
	typical  []frag.Entry
	table    *frag.Table // of typical

	thresholds [len(amounts{})][]int64
}

func newWorkload(w Workload, c *cluster, models *modelIndex) (*workload, error) {
	compiled := &workload{Workload: Workload{w.Name, slices.Clone(w.Pods)}}
	shapes, accepted := map[trace.Pod]int32{}, map[string]modelList{}
	for i, p := range w.Pods {
		if p.GPUs == 0 {
			p.Models = ""
		}
		p.Models = models.resolve(p.Models)
		compiled.Pods[i], p.Name = p, ""
		shape, known := shapes[p]
		if !known {
			pod, err := newPod(p, c, accepted)
			if err != nil {
				return nil, fmt.Errorf("pod %q: %w", w.Pods[i].Name, err)
			}
			shape = int32(len(compiled.shapes))
			shapes[p], compiled.shapes = shape, append(compiled.shapes, pod)
		}
		compiled.shapeOf = append(compiled.shapeOf, shape)
	}
	if !slices.ContainsFunc(w.Pods, func(p trace.Pod) bool { return p.Demand() > 0 }) {
		return nil, errors.New("no pod asks for a GPU, so the load would never be reached")
	}
	compiled.thresholds = thresholdsOf(compiled.shapes)
	var err error
	if compiled.typical, err = typicalOf(w.Pods, models); err != nil {
		return nil, err
	}
	compiled.table, err = frag.NewTable(compiled.typical)
	return compiled, err
}

// typicalOf returns the paper's typical list of valid pods. Equally common shapes
// rank by their models' names, so those are resolved only afterwards: the list must
// not depend on how the nodes spell them.
func typicalOf(pods []trace.Pod, models *modelIndex) ([]frag.Entry, error) {
	census, err := frag.NewCensus(frag.PaperRecipe())
	if err != nil {
		return nil, err
	}
	spelling := map[string]string{}
	for _, p := range pods {
		if p.GPUs == 0 {
			p.Models = ""
		}
		upper := strings.ToUpper(p.Models)
		spelling[upper] = p.Models
		request, err := frag.NewPod(p.CPU, p.Milli, p.GPUs, upper)
		if err = cmp.Or(err, census.Add(&request, 1)); err != nil {
			return nil, err
		}
	}
	typical := census.AppendTypical(nil)
	for i := range typical {
		p := &typical[i].Pod
		if *p, err = frag.NewPod(p.CPU(), p.Milli(), p.GPUs(), models.resolve(spelling[p.Models()])); err != nil {
			return nil, err
		}
	}
	return typical, nil
}

// A modelList is a list of models that pods accept.
type modelList struct {
	number  int
	accepts []bool // by model
}

// newPod compiles a shape. accepted remembers which models each list of them accepts.
func newPod(p trace.Pod, c *cluster, accepted map[string]modelList) (Pod, error) {
	if err := p.Check(); err != nil {
		return Pod{}, err
	}
	request, err := frag.NewPod(p.CPU, p.Milli, p.GPUs, p.Models)
	if err != nil {
		return Pod{}, err
	}
	list, known := accepted[p.Models]
	if !known {
		list.number = len(accepted)
		for i := range c.models {
			list.accepts = append(list.accepts, request.Accepts(&c.models[i]))
		}
		accepted[p.Models] = list
	}
	pod := Pod{request: request, cpu: p.CPU, memory: p.Memory, milli: int16(p.Milli), accepts: list.accepts, modelList: list.number}
	if p.Milli == frag.Whole {
		pod.whole = int16(p.GPUs)
	}
	return pod, nil
}
