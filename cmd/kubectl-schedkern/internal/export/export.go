// Package export writes a cluster as input for schedkern bench, check and replay.
package export

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/gpu"
)

// A File is one part of an export.
type File struct {
	Name, Holds string
	Data        bytes.Buffer
}

type exporter struct {
	*cluster.Cluster
	gpus      *gpu.Inventory
	keepNames bool
	aliases   map[string]map[string]string // by sort of name
}

// Files returns cases.jsonl, nodes.csv and pods.csv. Unless keepNames is set, they
// hold no text of the cluster's but Kubernetes' and the GPU vendors' resource names.
func Files(c *cluster.Cluster, keepNames bool) ([]*File, error) {
	if len(c.Nodes) == 0 {
		return nil, cluster.ErrNoNodes
	}
	e := &exporter{c, gpu.Find(c), keepNames, map[string]map[string]string{}}
	nodes, pods, cases := &File{Name: "nodes.csv"}, &File{Name: "pods.csv"}, &File{Name: "cases.jsonl"}
	return []*File{cases, nodes, pods}, cmp.Or(e.writeNodes(nodes), e.writePods(pods), e.writeCases(cases))
}

// alias numbers the names of one sort in the order that they are asked for. The
// numbers are padded, so that they sort in that order too.
func (e *exporter) alias(sort, name string) string {
	if e.keepNames || name == "" {
		return name
	}
	if e.aliases[sort] == nil {
		e.aliases[sort] = map[string]string{}
	}
	known := e.aliases[sort]
	if known[name] == "" {
		digits := len(strconv.Itoa(max(len(e.Nodes), len(e.Pods))))
		known[name] = fmt.Sprintf("%s-%0*d", sort, digits, len(known)+1)
	}
	return known[name]
}

// resource hides an extended resource's name, which may hold a company's.
func (e *exporter) resource(name corev1.ResourceName) string {
	switch name {
	case corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage, "nvidia.com/gpu", "amd.com/gpu":
		return string(name)
	}
	return e.alias("resource", string(name))
}

// model leaves out the bar that parts a pod's models.
func (e *exporter) model(name string) string {
	return e.alias("model", strings.ReplaceAll(name, "|", "-"))
}
