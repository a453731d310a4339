package faults

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
)

func placementFaults() []Fault {
	return []Fault{{
		Name: "nan-device-score", Origin: "HAMi #1820",
		Mistake: "sums used/capacity with no case for a capacity of zero",
		Laws:    laws(props.ScoreInRange), Claims: laws(props.ScorePacks),
		Faulty: deviceScore(quotient),
		Mended: deviceScore(quotientOrOne),
	}, {
		Name: "mixed-units", Origin: "KAI #416",
		Mistake: "turns a device's MiB into MB, and compares that with requests in MiB",
		Laws:    laws(props.PlacementWithinCapacity),
		Faulty:  firstFit(func(mib int64) int64 { return mib << 20 / 1_000_000 / 100 * 100 }),
		Mended:  firstFit(func(mib int64) int64 { return mib }),
	}, {
		Name: "negative-count", Origin: "Kueue #10949",
		Mistake: "counts free/request, though free is negative once a node loses a device",
		Laws:    laws(props.CountFits),
		Faulty:  podCount(math.MinInt64),
		Mended:  podCount(0),
	}, {
		Name: "shallow-copy", Origin: "Volcano #5550",
		Mistake: "copies a GPU's partitions, but shares the used slots of each",
		Laws:    laws(props.CopyIndependent),
		Faulty:  props.Copy[gpu]{Clone: shallowClone},
		Mended:  props.Copy[gpu]{Clone: deepClone},
	}}
}

func deviceScore(fraction func(used, capacity int64) float64) props.Suite {
	resources := []string{"memory", "cores"}
	return props.Score[props.Offer]{
		Shape: props.Shape{Resources: resources},
		Max:   2, Filtered: true,
		Score: func(o props.Offer) (score float64, _ error) {
			for _, name := range resources {
				score += fraction(o.Node.Used[name]+o.Request[name], o.Node.Capacity[name])
			}
			return score, nil
		},
	}
}

func firstFit(deviceMemory func(mib int64) int64) props.Suite {
	return props.Placement[props.Batch]{
		Shape: props.Shape{Resources: []string{"memory"}},
		Place: func(b props.Batch) (map[string]string, error) {
			placed, taken := map[string]string{}, make([]int64, len(b.Nodes))
			for _, pod := range b.Pods {
				for i, device := range b.Nodes {
					if device.Used["memory"]+taken[i]+pod.Request["memory"] <= deviceMemory(device.Capacity["memory"]) {
						placed[pod.Name] = device.Name
						taken[i] += pod.Request["memory"]
						break
					}
				}
			}
			return placed, nil
		},
	}
}

func podCount(least int64) props.Suite {
	return props.Count[props.Offer]{Count: func(o props.Offer) (int64, error) {
		count, free := int64(math.MaxInt32), o.Node.Free()
		for name, amount := range o.Request {
			if amount > 0 {
				count = min(count, max(free[name]/amount, least))
			}
		}
		return count, nil
	}}
}

type gpu struct {
	Memory     int
	Partitions []partition
}

type partition struct {
	Profile string
	Used    []int
}

func shallowClone(g gpu) gpu {
	g.Partitions = slices.Clone(g.Partitions)
	return g
}

func deepClone(g gpu) gpu {
	g = shallowClone(g)
	for i := range g.Partitions {
		g.Partitions[i].Used = slices.Clone(g.Partitions[i].Used)
	}
	return g
}
