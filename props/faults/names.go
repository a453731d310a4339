package faults

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/props"
)

func nameFaults() []Fault {
	return []Fault{{
		Name: "index-then-time", Origin: "Volcano, CompareTask",
		Mistake: "orders by the number that ends a pod's name where both have one, and otherwise by creation",
		Laws:    laws(props.ComparatorTransitive),
		Faulty:  props.Comparator[namedPod]{Compare: byIndexIfBoth},
		Mended:  props.Comparator[namedPod]{Compare: byIndexThenTime},
	}}
}

type namedPod struct {
	Name    string
	Created int64
}

// index reads the number that ends a name such as job-worker-3.
func (p namedPod) index() (index int, ok bool) {
	parts := strings.Split(p.Name, "-")
	index, err := strconv.Atoi(parts[len(parts)-1])
	if len(parts) < 3 || err != nil {
		return math.MaxInt, false
	}
	return index, true
}

func byIndexIfBoth(a, b namedPod) int {
	_, aHas := a.index()
	if _, bHas := b.index(); aHas && bHas {
		return byIndexThenTime(a, b)
	}
	return cmp.Compare(a.Created, b.Created)
}

func byIndexThenTime(a, b namedPod) int {
	i, _ := a.index()
	j, _ := b.index()
	return cmp.Or(cmp.Compare(i, j), cmp.Compare(a.Created, b.Created))
}
