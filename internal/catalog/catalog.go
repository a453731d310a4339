// Package catalog lists every kernel with its reference, fast version, generator,
// laws and workloads. The tests, fuzz targets, benchmarks and command line all
// range over it, and know no family by name.
package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/entry"
)

// Families returns all the families.
func Families() []entry.Family { return slices.Clone(families) }

// Kernels returns the kernels that a pattern matches. A pattern is a list of
// globs or family names with commas between them, such as "drf.*,frag.score".
// The empty pattern matches all, and a part that matches nothing is an error.
func Kernels(pattern string) ([]entry.Kernel, error) {
	return match("kernel", pattern, func(f entry.Family) []entry.Kernel { return f.Kernels },
		func(k entry.Kernel) string { return k.Info().Name })
}

// Workloads returns the workloads that a pattern matches, as for [Kernels].
func Workloads(pattern string) ([]entry.Workload, error) {
	return match("workload", pattern, func(f entry.Family) []entry.Workload { return f.Workloads },
		func(w entry.Workload) string { return w.Name })
}

// Curves returns the scaling curves that a pattern matches, as for [Kernels].
func Curves(pattern string) ([]entry.Curve, error) {
	return match("scaling curve", pattern, func(f entry.Family) []entry.Curve { return f.Curves },
		func(c entry.Curve) string { return c.Name })
}

func match[T any](kind, pattern string, items func(entry.Family) []T, name func(T) string) ([]T, error) {
	globs := strings.Split(pattern, ",")
	used := make([]bool, len(globs))
	var matches []T
	for _, family := range families {
		for _, item := range items(family) {
			wanted := pattern == ""
			for i, glob := range globs {
				ok, err := path.Match(glob, name(item))
				if err != nil {
					return nil, fmt.Errorf("%q: %w", glob, err)
				}
				if ok || glob == family.Name {
					wanted, used[i] = true, true
				}
			}
			if wanted {
				matches = append(matches, item)
			}
		}
	}
	if i := slices.Index(used, false); i >= 0 && pattern != "" {
		return nil, fmt.Errorf("no %s matches %q; `schedkern list` shows them", kind, globs[i])
	}
	return matches, nil
}

var byName = sync.OnceValue(func() map[string]entry.Kernel {
	index := make(map[string]entry.Kernel)
	for _, family := range families {
		for _, k := range family.Kernels {
			index[k.Info().Name] = k
		}
	}
	return index
})

// Parse finds the kernel of a case and reads its input. An error names the file and line.
func Parse(line corpora.Line) (entry.Kernel, entry.Input, error) {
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
