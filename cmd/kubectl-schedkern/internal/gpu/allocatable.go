package gpu

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
)

// modelLabels name a node's GPUs: those of NVIDIA's and AMD's labellers, then the clouds'.
var modelLabels = []string{
	"nvidia.com/gpu.product", "amd.com/gpu.product-name", "beta.amd.com/gpu.product-name",
	"cloud.google.com/gke-accelerator", "karpenter.k8s.aws/instance-gpu-name", "eks.amazonaws.com/instance-gpu-name",
}

// maxDevices is the most devices of one resource on one node.
const maxDevices = 8192

// addAllocatable adds the GPUs that device plugins advertise, unless DRA or an
// annotation has told more of the same ones.
func (inv *Inventory) addAllocatable(n *Node) {
	labels, doubted := n.Machine.Labels, false
	doubt := func(text string) { inv.doubts.Add(text, "node", n.Name); doubted = true }
	for _, name := range n.Machine.Allocatable.Names() {
		count, capacity := n.Machine.Allocatable[name], n.Machine.Status.Capacity[name]
		switch {
		case !counts(name):
			if !IsPortion(name) && accelerator.MatchString(string(name)) {
				doubt("offers " + string(name) + notUnderstood)
			}
		case n.Pool(name) != nil, name == hami.count && n.Pool(volcano.count) != nil:
		case name == volcano.count:
			doubt("offers " + string(name) + " without a readable " + volcano.register + " annotation, so its GPUs are not counted")
		case count > maxDevices:
			doubt(fmt.Sprintf("offers more than %d of %s%s", maxDevices, name, notUnderstood))
		default:
			if capacity.Value() > count {
				doubt("has unhealthy " + string(name) + " in its capacity, which are not counted")
			}
			pool := &Pool{Resource: name, Model: modelOf(labels), Size: inv.sizeOf(n, name)}
			for range count {
				pool.Devices = append(pool.Devices, new(Device))
			}
			n.Pools = append(n.Pools, pool)
		}
	}
	if len(n.Pools) == 0 && !doubted && (modelOf(labels) != "" || labels["nvidia.com/gpu.present"] == "true" || labels["accelerator"] == "nvidia") {
		doubt("labelled as having GPUs, but offers none; its device plugin may be down, or its ResourceSlices not in the input")
	}
}

func modelOf(labels map[string]string) (model string) {
	for _, label := range modelLabels {
		model = cmp.Or(model, labels[label])
	}
	return unshared(model)
}

// unshared returns a model without its mark of time-slicing.
func unshared(label string) string { return strings.TrimSuffix(label, "-SHARED") }

// sizeOf returns how much of a GPU one unit of a node's resource is.
func (inv *Inventory) sizeOf(n *Node, name corev1.ResourceName) float64 {
	labels := n.Machine.Labels
	base, renamed := strings.CutSuffix(string(name), ".shared")
	product, profile := labels[base+".product"], base
	replicas := labels[base+".replicas"]
	if base == "nvidia.com/gpu" {
		// With MIG's "single" strategy, and on GKE, this resource counts instances.
		_, profile, _ = strings.Cut(product, "-MIG-")
		profile = cmp.Or(profile, labels["cloud.google.com/gke-gpu-partition-size"])
		replicas = cmp.Or(labels["cloud.google.com/gke-max-shared-clients-per-gpu"], replicas)
	}
	size := migSize(profile, modelOf(labels))
	if !renamed && n.Machine.Allocatable[name+".shared"] > 0 {
		return size // the replicas are those of the renamed resource
	}
	if r, _ := strconv.Atoi(replicas); r > 1 {
		return size / float64(r)
	}
	if count, _ := strconv.ParseInt(labels[base+".count"], 10, 64); count > 0 && count < n.Machine.Allocatable[name] {
		return size * float64(count) / float64(n.Machine.Allocatable[name])
	}
	strategy := cmp.Or(labels["cloud.google.com/gke-gpu-sharing-strategy"], labels[base+".sharing-strategy"], "none")
	if replicas != "1" && (renamed || strings.HasSuffix(product, "-SHARED") || strategy != "none") {
		inv.doubts.Add("shares its GPUs, but no label says among how many replicas, so each "+string(name)+" counts as a whole device", "node", n.Name)
	}
	return size
}

var (
	migProfile = regexp.MustCompile(`(?:(\d)c\.)?(\d)g\.\d`) // as in 3g.20gb, or 1c.3g.20gb for a third of that
	fourSlices = regexp.MustCompile(`(?i)\ba30\b|rtx.pro`)
)

// migSize returns a MIG profile's part of its GPU's compute slices, or 1 if the
// text holds no profile.
func migSize(text, model string) float64 {
	match := migProfile.FindStringSubmatch(text)
	if match == nil {
		return 1
	}
	taken, _ := strconv.ParseFloat(cmp.Or(match[1], match[2]), 64)
	if fourSlices.MatchString(model) {
		return taken / 4
	}
	return taken / 7
}

// Models returns the models that a placement names, or none if it names none.
func Models(p cluster.Placement) (models []string) {
	for _, label := range modelLabels {
		if model, ok := p.NodeSelector[label]; ok {
			return []string{unshared(model)}
		}
	}
	if p.NodeAffinity == nil {
		return nil
	}
	for _, term := range p.NodeAffinity.NodeSelectorTerms {
		named := len(models)
		for _, e := range term.MatchExpressions {
			if e.Operator == corev1.NodeSelectorOpIn && slices.Contains(modelLabels, e.Key) {
				for _, model := range e.Values {
					models = append(models, unshared(model))
				}
			}
		}
		if len(models) == named {
			return nil // this term admits any model
		}
	}
	return models
}
