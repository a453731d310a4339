// Package trace reads the node and pod lists that a replay runs on, and makes
// synthetic ones.
//
// The lists are CSV files with the columns of Alibaba's openb trace, as people
// and spreadsheets save them. What could be read in two ways is an error that
// names the file, line, column and cause.
package trace

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// WholeGPU is the size of one GPU, in the thousandths that pods ask for.
const WholeGPU = 1000

// Limits on amounts. They keep the policies' integer scores within 64 bits.
const (
	MaxCPU    = 1 << 31 // thousandths of a core
	MaxMemory = 1 << 50 // MiB
)

// A Node is an empty machine.
type Node struct {
	Name   string
	CPU    int64 // thousandths of a core
	Memory int64 // MiB
	GPUs   int
	Model  string // of the GPUs
}

// A Pod asks for no GPU, for a part of one, or for whole ones.
type Pod struct {
	Name   string
	CPU    int64 // thousandths of a core
	Memory int64 // MiB
	GPUs   int
	Milli  int    // thousandths of each of those GPUs
	Models string // the acceptable models with "|" between them; empty means any
}

// Demand returns the thousandths of GPU that the pod asks for in all.
func (p Pod) Demand() int { return p.GPUs * p.Milli }

// A columnError is a value out of range, and the column that it belongs in.
type columnError struct {
	column string
	cause  error
}

func (e *columnError) Error() string { return e.column + ": " + e.cause.Error() }
func (e *columnError) Unwrap() error { return e.cause }

func within(column string, v, limit int64, limitName string) error {
	switch {
	case v < 0:
		return &columnError{column, fmt.Errorf("%w: %d is negative", kernels.ErrOutOfRange, v)}
	case v > limit:
		return &columnError{column, fmt.Errorf("%w: %d is more than %s (%d)", kernels.ErrTooLarge, v, limitName, limit)}
	}
	return nil
}

// Check says why the node cannot be replayed, or returns nil.
func (n Node) Check() error {
	return errors.Join(
		within("cpu_milli", n.CPU, MaxCPU, "MaxCPU"),
		within("memory_mib", n.Memory, MaxMemory, "MaxMemory"),
		within("gpu", int64(n.GPUs), kernels.MaxGPUs, "MaxGPUs"),
	)
}

// Check says why the pod cannot be replayed, or returns nil.
func (p Pod) Check() error {
	var kind error
	switch {
	case p.GPUs == 0 && p.Milli != 0:
		kind = &columnError{"gpu_milli", fmt.Errorf("%w: %d thousandths, but num_gpu is 0; write num_gpu 1 for a pod on one GPU, or gpu_milli 0 for a CPU-only pod",
			kernels.ErrOutOfRange, p.Milli)}
	case p.GPUs != 0 && p.Milli == 0, p.GPUs > 1 && p.Milli != WholeGPU:
		kind = &columnError{"gpu_milli", fmt.Errorf("%w: %d thousandths of each of %d GPUs; a pod asks for no GPU, a part of one, or whole ones",
			kernels.ErrOutOfRange, p.Milli, p.GPUs)}
	}
	gpus := within("num_gpu", int64(p.GPUs), kernels.MaxGPUs, "MaxGPUs")
	if p.GPUs > kernels.MaxGPUs {
		gpus = &columnError{"num_gpu", fmt.Errorf("%w; a job that needs several nodes must have a row for each", errors.Unwrap(gpus))}
	}
	return errors.Join(
		within("cpu_milli", p.CPU, MaxCPU, "MaxCPU"),
		within("memory_mib", p.Memory, MaxMemory, "MaxMemory"),
		gpus,
		within("gpu_milli", int64(p.Milli), WholeGPU, "a whole GPU"),
		kind,
	)
}

// ReadNodes reads the columns sn, cpu_milli, memory_mib, gpu and model, and
// returns the nodes in the order of their names. Errors call the input file.
func ReadNodes(file string, r io.Reader) ([]Node, error) {
	layout := layout{
		name: "sn", numbers: []string{"cpu_milli", "memory_mib", "gpu"}, text: "model",
		maxRows: kernels.MaxNodes, maxRowsName: "MaxNodes",
	}
	nodes, _, err := readRows(file, r, layout, func(r *row) (Node, error) {
		n := Node{Name: r.name(), CPU: r.number("cpu_milli"), Memory: r.number("memory_mib"), GPUs: int(r.number("gpu")), Model: r.text("model")}
		return n, n.Check()
	})
	slices.SortFunc(nodes, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
	return nodes, err
}

// ReadPods reads the columns name, cpu_milli, memory_mib, num_gpu, gpu_milli and,
// if it is there, gpu_spec, and returns the pods in the order of their names.
// Errors call the input file.
func ReadPods(file string, r io.Reader) ([]Pod, error) {
	pods, _, err := ReadPodList(file, r)
	return pods, err
}

// ReadPodList is [ReadPods] that also names the columns that it ignored, in lower
// case and with "_" between words.
func ReadPodList(file string, r io.Reader) (pods []Pod, ignored []string, err error) {
	layout := layout{
		name: "name", numbers: []string{"cpu_milli", "memory_mib", "num_gpu", "gpu_milli"}, text: "gpu_spec", textOptional: true,
		maxRows: kernels.MaxItems, maxRowsName: "MaxItems",
	}
	pods, ignored, err = readRows(file, r, layout, func(r *row) (Pod, error) {
		p := Pod{Name: r.name(), CPU: r.number("cpu_milli"), Memory: r.number("memory_mib"), GPUs: int(r.number("num_gpu"))}
		if p.GPUs != 0 {
			p.Milli, p.Models = int(r.number("gpu_milli")), trimModels(r.text("gpu_spec"))
		} else if r.text("gpu_milli") != "" {
			p.Milli = int(r.number("gpu_milli"))
		}
		return p, p.Check()
	})
	slices.SortFunc(pods, func(a, b Pod) int { return strings.Compare(a.Name, b.Name) })
	return pods, ignored, err
}

// trimModels keeps a model that is listed twice, since that makes another shape
// in the paper's typical list.
func trimModels(spec string) string {
	if !strings.Contains(spec, "|") {
		return spec
	}
	models := strings.Split(spec, "|")
	for i, model := range models {
		models[i] = strings.TrimSpace(model)
	}
	return strings.Join(models, "|")
}
