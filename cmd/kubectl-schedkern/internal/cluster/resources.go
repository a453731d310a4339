package cluster

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Resources are amounts in kube-scheduler's units: thousandths of a core for the
// CPU, and whole units, rounded up, for all else.
type Resources map[corev1.ResourceName]int64

func resourcesOf(list corev1.ResourceList) Resources {
	amounts := make(Resources, len(list))
	for name, quantity := range list {
		if name == corev1.ResourceCPU {
			amounts[name] = quantity.MilliValue()
		} else {
			amounts[name] = quantity.Value()
		}
	}
	return amounts
}

// Names returns the resources of which there is more than 0, in order.
func (r Resources) Names() []corev1.ResourceName {
	names := make([]corev1.ResourceName, 0, len(r))
	for name, amount := range r {
		if amount > 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r Resources) add(more Resources) error {
	for name, amount := range more {
		if r[name] += amount; amount < 0 || r[name] < 0 {
			return fmt.Errorf("the requests of %s sum to more than 64 bits hold", name)
		}
	}
	return nil
}

// String returns the amounts as in "cpu 1.5, memory 2Gi".
func (r Resources) String() string {
	var parts []string
	for _, name := range r.Names() {
		parts = append(parts, string(name)+" "+Format(name, float64(r[name])))
	}
	return strings.Join(parts, ", ")
}

// Format writes an amount for people: the CPU in cores, and bytes as in "1.5Gi".
func Format(name corev1.ResourceName, amount float64) string {
	unit := ""
	switch {
	case name == corev1.ResourceCPU:
		amount /= 1000
	case name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix):
		for _, larger := range []string{"Ki", "Mi", "Gi", "Ti", "Pi"} {
			if amount >= 1024 {
				amount, unit = amount/1024, larger
			}
		}
		return decimal(amount, 1) + unit
	}
	return decimal(amount, 3)
}

func decimal(x float64, places int) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', places, 64), "0"), ".")
}
