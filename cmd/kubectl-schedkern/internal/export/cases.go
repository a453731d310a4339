package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/gpu"
	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

// writeCases writes the cases of each whole-cluster operation that has input.
func (e *exporter) writeCases(f *File) error {
	scores, err := e.scoreCases()
	if err != nil {
		return err
	}
	orders, jobs := e.orderCases()
	var workloads []string
	err = cmp.Or(
		writeWorkload(f, &workloads, "frag.skyline", fmt.Sprintf("frag-score-%d-cluster", len(e.gpus.Nodes)), scores),
		writeWorkload(f, &workloads, "drf.ledger", fmt.Sprintf("drf-sort-%d-cluster", jobs), orders),
		writeWorkload(f, &workloads, "kube.victims", fmt.Sprintf("kube-plan-%d-cluster", len(e.Nodes)), e.planCases()),
	)
	f.Holds = strings.Join(workloads, ", ")
	return err
}

func writeWorkload[In any](f *File, written *[]string, kernel, workload string, inputs []In) error {
	for i, input := range inputs {
		in, err := jsonv2.Marshal(input, jsonv2.Deterministic(true))
		if err != nil {
			return err
		}
		if len(in) >= corpora.MaxLine {
			return fmt.Errorf("the cluster is too large for a case of %s: more than MaxLine (%d MiB)", kernel, corpora.MaxLine>>20)
		}
		c := corpora.Case{Kernel: kernel, ID: fmt.Sprintf("%s-%d", workload, i+1), In: in, Extra: map[string]json.RawMessage{"workload": []byte(strconv.Quote(workload))}}
		if err := corpora.Write(&f.Data, c); err != nil {
			return err
		}
	}
	if len(inputs) > 0 {
		*written = append(*written, workload)
	}
	return nil
}

// scoreCases carries what the nodes with GPUs have free, and the usual pods.
func (e *exporter) scoreCases() ([]fragref.SkylineIn, error) {
	usual, err := e.gpus.Usual()
	if err != nil {
		return nil, err
	}
	var in fragref.SkylineIn
	for _, n := range e.gpus.Nodes {
		if n.Machine != nil {
			in.Nodes = append(in.Nodes, fragref.Node{CPU: n.Machine.Free(corev1.ResourceCPU), GPUs: freeGPUs(n), Model: e.model(n.Pools[0].Model)})
		}
	}
	for _, shape := range usual {
		p := e.tracePod(shape.Example)
		in.Pods = append(in.Pods, fragref.Run{Pod: fragref.Pod{CPU: p.CPU, Milli: p.Milli, Count: p.GPUs, Model: p.Models}, Repeat: &shape.Pods})
	}
	if len(in.Nodes) == 0 || len(in.Pods) == 0 {
		e.Warnf("scoring needs nodes with GPUs and pods that ask for them, so there is no case for it")
		return nil, nil
	}
	return []fragref.SkylineIn{in}, nil
}

// orderCases carries the nodes, and as one job the pods of each controller.
func (e *exporter) orderCases() (_ []drfref.LedgerIn, jobs int) {
	in := drfref.LedgerIn{NamespaceOrder: true}
	for _, node := range e.Nodes {
		in.Nodes = append(in.Nodes, e.addScalars(drfref.Resources{}, node.Allocatable))
	}
	held := map[string]drfref.Resources{}
	for _, pod := range e.Pods {
		job := pod.Namespace + "/" + pod.Owner
		if held[job] == nil {
			held[job] = drfref.Resources{}
			in.Jobs = append(in.Jobs, drfref.LedgerJob{
				ID: e.alias("job", job), Namespace: e.alias("namespace", pod.Namespace),
				Tasks: []drfref.Task{{Status: "running", Request: held[job]}},
			})
		}
		if pod.Node != nil {
			e.addScalars(held[job], pod.Request)
		}
	}
	if len(in.Jobs) == 0 {
		e.Warnf("there are no pods, so there is no case for ordering jobs")
		return nil, 0
	}
	return []drfref.LedgerIn{in}, len(in.Jobs)
}

// addScalars adds in Volcano's units: bytes of memory, and thousandths of all else.
func (e *exporter) addScalars(sum drfref.Resources, amounts cluster.Resources) drfref.Resources {
	for _, name := range amounts.Names() {
		switch {
		case name == corev1.ResourceCPU || name == corev1.ResourceMemory:
			sum[string(name)] += float64(amounts[name])
		case name != corev1.ResourcePods && !gpu.IsPortion(name):
			sum[e.resource(name)] += 1000 * float64(amounts[name])
		}
	}
	return sum
}

// highestUserPriority is the most that a PriorityClass of a user's may have.
const highestUserPriority = 1_000_000_000

// planCases has a case for each node. The preemptor is like the bound pod with the
// most GPUs, then the most CPU, and may evict all but the system's pods.
func (e *exporter) planCases() (cases []kuberef.VictimsIn) {
	preemptor := kuberef.Preemptor{Priority: highestUserPriority, Request: kuberef.Resources{"cpu": 1000}}
	if bound := slices.DeleteFunc(slices.Clone(e.Pods), func(p *cluster.Pod) bool { return p.Node == nil }); len(bound) > 0 {
		preemptor.Request = e.amounts(slices.MaxFunc(bound, func(a, b *cluster.Pod) int {
			return cmp.Or(cmp.Compare(e.gpus.Demand(a), e.gpus.Demand(b)), cmp.Compare(a.Request[corev1.ResourceCPU], b.Request[corev1.ResourceCPU]))
		}).Request)
	}
	budgets := e.IndexBudgets()
	allowances := budgets.Allowances()
	for _, node := range e.Nodes {
		in := kuberef.VictimsIn{Allocatable: e.amounts(node.Allocatable), MaxPods: node.Allocatable[corev1.ResourcePods], Preemptor: preemptor, Budgets: allowances}
		for _, pod := range node.Pods {
			p := kuberef.Pod{Priority: int64(pod.Priority), Request: e.amounts(pod.Request), Budgets: budgets.Of(pod)}
			if !pod.Start.IsZero() {
				p.Start = ptr.To(pod.Start.UnixNano())
			}
			in.Pods = append(in.Pods, p)
		}
		cases = append(cases, in)
	}
	return cases
}

func (e *exporter) amounts(r cluster.Resources) kuberef.Resources {
	amounts := kuberef.Resources{}
	for _, name := range r.Names() {
		if name != corev1.ResourcePods && !gpu.IsPortion(name) {
			amounts[e.resource(name)] = r[name]
		}
	}
	return amounts
}
