// Package catalog lists every kernel with its reference, fast version, generator,
// laws and workloads. The tests, fuzz targets, benchmarks and command line all
// range over it, and know no family by name.
package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/internal/family"
)

// Families returns all the families.
func Families() []family.Family { return slices.Clone(families) }

// Kernels returns the kernels that a [Pattern] matches, by their own name or their
// family's. A glob that matches nothing is an error.
func Kernels(pattern string) ([]family.Kernel, error) {
	return match("kernel", pattern, func(f family.Family) []family.Kernel { return f.Kernels },
		func(k family.Kernel) string { return k.Info().Name })
}

// Workloads returns the workloads that a pattern matches, as for [Kernels].
func Workloads(pattern string) ([]family.Workload, error) {
	return match("workload", pattern, func(f family.Family) []family.Workload { return f.Workloads },
		func(w family.Workload) string { return w.Name })
}

// WorkloadsOn is [Workloads] with those on a cluster of the given node as well.
func WorkloadsOn(node trace.Node, pattern string) ([]family.Workload, error) {
	model := cmp.Or(strings.Join(strings.Fields(node.Model), " "), "GPU")
	return match("workload", pattern, func(f family.Family) []family.Workload {
		if f.NodeWorkloads == nil {
			return f.Workloads
		}
		shaped := f.NodeWorkloads(node)
		for i := range shaped {
			shaped[i].Node = fmt.Sprintf("%d x %s, %g cores", node.GPUs, model, float64(node.CPU)/1000)
		}
		return slices.Concat(f.Workloads, shaped)
	}, func(w family.Workload) string { return w.Name })
}

// Curves returns the scaling curves that a pattern matches, as for [Kernels].
func Curves(pattern string) ([]family.Curve, error) {
	return match("scaling curve", pattern, func(f family.Family) []family.Curve { return f.Curves },
		func(c family.Curve) string { return c.Name })
}

func match[T any](kind, pattern string, items func(family.Family) []T, name func(T) string) ([]T, error) {
	p, err := ParsePattern(pattern)
	if err != nil {
		return nil, err
	}
	var matches []T
	for _, f := range families {
		for _, item := range items(f) {
			if p.Match(name(item), f.Name) {
				matches = append(matches, item)
			}
		}
	}
	if glob, ok := p.Unused(); ok {
		return nil, fmt.Errorf("no %s matches %q; `schedkern list` shows them", kind, glob)
	}
	return matches, nil
}

var byName = sync.OnceValue(func() map[string]family.Kernel {
	index := make(map[string]family.Kernel)
	for _, f := range families {
		for _, k := range f.Kernels {
			index[k.Info().Name] = k
		}
	}
	return index
})

// Parse finds the kernel of a case and reads its input. An error names the file and line.
func Parse(line corpora.Line) (family.Kernel, family.Input, error) {
	k, ok := byName()[line.Kernel]
	if !ok {
		return nil, nil, line.Wrap(fmt.Errorf("unknown kernel %.80q; `schedkern list` shows them", line.Kernel))
	}
	in, err := k.Parse(line.In)
	if err != nil {
		return nil, nil, line.Wrap(err)
	}
	return k, in, nil
}
