// Package resource maps resource names to dense columns.
//
// Kernels take a resource vector as a slice with one element for each column.
// A scheduler that keeps maps by name builds [Columns] once and converts each
// map with [Load].
//
// # Goroutines
//
// Columns never change, so goroutines may share them.
package resource

import (
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// Columns gives each resource name an index. The zero value has no columns.
type Columns struct {
	names []string
	index map[string]int
}

// NewColumns numbers the names from 0 in the order given, passing over repeats.
// More than [kernels.MaxResources] names are refused with [kernels.ErrTooLarge].
func NewColumns(names ...string) (Columns, error) {
	c := Columns{index: make(map[string]int)}
	for _, name := range names {
		if _, seen := c.index[name]; seen {
			continue
		}
		if len(c.names) == kernels.MaxResources {
			return Columns{}, fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
		}
		c.index[name] = len(c.names)
		c.names = append(c.names, name)
	}
	return c, nil
}

// Len returns the number of columns.
func (c Columns) Len() int { return len(c.names) }

// Name returns the name of column i, or "" if there is no such column. Kernels
// report "no resource" as column -1.
func (c Columns) Name(i int) string {
	if i < 0 || i >= len(c.names) {
		return ""
	}
	return c.names[i]
}

// Index returns the column of a name, and whether it has one.
func (c Columns) Index(name string) (int, bool) {
	i, ok := c.index[name]
	return i, ok
}

// Append appends the dense form of amounts to dst: one element for each column,
// zero where amounts has no entry. A name without a column is refused with
// [kernels.ErrOutOfRange], and dst is returned at its old length.
func Append[Name ~string, Amount any](dst []Amount, c Columns, amounts map[Name]Amount) ([]Amount, error) {
	start := len(dst)
	dst = slices.Grow(dst, len(c.names))[:start+len(c.names)]
	clear(dst[start:])
	for name, amount := range amounts {
		i, ok := c.index[string(name)]
		if !ok {
			return dst[:start], errNoColumn(c, amounts)
		}
		dst[start+i] = amount
	}
	return dst, nil
}
