// Package stormref is the reference version of the storm kernels: Apache
// Storm's generic resource-aware strategy, written to be read beside its
// definition in docs/kernels/storm.md. It owns the input and output types of the storm.* cases.
//
// # Goroutines
//
// Its functions keep no state and leave their input unchanged.
package stormref

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/schedkern/schedkern/kernels"
)

const (
	// ErrExceedsTotal refuses an object that has more of a resource than the total.
	ErrExceedsTotal kernels.Refusal = "exceeds_total"

	// ErrNoSpout refuses a topology in which no ordinary component is a spout.
	ErrNoSpout kernels.Refusal = "no_spout"
)

// Limits on input. Past one, the answer is [kernels.ErrTooLarge].
const (
	// MaxExecutors bounds the executors of one component, placed ones included.
	MaxExecutors = 1 << 40

	// MaxCells bounds the resources times the objects, racks, nodes or components.
	MaxCells = 1 << 23

	// MaxSteps bounds the search of one schedule. Testing whether a node fits takes
	// a step for each resource and four more, and ranking it or a rack
	// sixteen times that. The fast version needs far fewer steps, and allows more.
	MaxSteps = 200_000_000
)

// ErrOutOfSteps refuses a schedule past [MaxSteps]. It wraps [kernels.ErrTooLarge].
var ErrOutOfSteps = fmt.Errorf("%w: more than the reference's MaxSteps (%d) steps", kernels.ErrTooLarge, MaxSteps)

// Resources maps resource names to amounts. A missing name means 0.
type Resources = map[string]float64

func generic(name string) bool { return name != "cpu" && name != "memory" }

// compareIDs orders strings as Java does, by UTF-16 code unit.
func compareIDs(a, b string) int {
	for a != "" && b != "" {
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if x != y {
			return slices.Compare(utf16.AppendRune(nil, x), utf16.AppendRune(nil, y))
		}
		a, b = a[xSize:], b[ySize:]
	}
	return cmp.Compare(len(a), len(b))
}

// resourceOrder lists the names that the vectors use: memory, cpu, then the
// generic ones in id order.
func resourceOrder(vectors ...Resources) ([]string, error) {
	all := Resources{}
	for _, v := range vectors {
		maps.Copy(all, v)
	}
	if err := checkLimit("MaxResources", kernels.MaxResources, len(all)); err != nil {
		return nil, err
	}
	lead := map[string]int{"memory": -2, "cpu": -1}
	return slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(cmp.Compare(lead[a], lead[b]), compareIDs(a, b))
	}), nil
}

func outOfRange(format string, args ...any) error {
	return fmt.Errorf("%w: %s", kernels.ErrOutOfRange, fmt.Sprintf(format, args...))
}

func checkLimit[N int | int64](name string, limit, n N) error {
	if n > limit {
		return fmt.Errorf("%w: %d is more than %s (%d)", kernels.ErrTooLarge, n, name, limit)
	}
	return nil
}

func checkCells(names []string, rows int) error {
	return checkLimit("MaxCells", MaxCells, int64(len(names))*int64(rows))
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func checkAmounts(vectors ...Resources) error {
	for _, v := range vectors {
		for name, amount := range v {
			if !finite(amount) || amount < 0 {
				return outOfRange("%v of %q", amount, name)
			}
		}
	}
	return nil
}

func checkUnique(kind string, ids []string) error {
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[id] {
			return outOfRange("%s %q is listed twice", kind, id)
		}
		seen[id] = true
	}
	return nil
}
