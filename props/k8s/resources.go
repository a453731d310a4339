package k8s

import (
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/props"
)

// ResourceName returns the name that a resource of a model has in objects. cpu,
// memory, ephemeral-storage and names with a slash stay as they are, gpu is
// nvidia.com/gpu, and any other is put under example.com.
func ResourceName(name string) string {
	switch {
	case native(name), strings.Contains(name, "/"):
		return name
	case name == "gpu":
		return "nvidia.com/gpu"
	}
	return "example.com/" + name
}

func native(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage"
}

// ResourceList converts amounts into your ResourceList. An amount of 0 stays listed.
func ResourceList[T any](amounts props.Resources) T { return convert[T](resourceList(amounts)) }

func resourceList(amounts props.Resources) fields {
	list := fields{}
	for name, amount := range amounts {
		list[ResourceName(name)] = quantity(name, amount)
	}
	return list
}

// quantity writes an amount as people do: 500m, 2, 4Gi.
func quantity(name string, amount int64) string {
	suffix := ""
	switch {
	case name == "cpu" && amount%1000 == 0:
		amount /= 1000
	case name == "cpu":
		suffix = "m"
	case native(name):
		for _, next := range []string{"Ki", "Mi", "Gi", "Ti"} {
			if amount != 0 && amount%1024 == 0 {
				amount, suffix = amount/1024, next
			}
		}
	}
	return strconv.FormatInt(amount, 10) + suffix
}

// requirements repeats extended resources as limits, as the API server demands.
func requirements(request props.Resources) fields {
	limits := fields{}
	for name, amount := range request {
		if !native(name) {
			limits[ResourceName(name)] = quantity(name, amount)
		}
	}
	return fields{}.with("requests", resourceList(request)).with("limits", limits)
}

func addTo(sum, amounts props.Resources) {
	for name, amount := range amounts {
		sum[name] += amount
	}
}
