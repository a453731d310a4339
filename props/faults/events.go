package faults

import (
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/events"
)

func eventFaults() []Fault {
	return []Fault{{
		Name: "tombstone-dropped", Origin: "HAMi #1458",
		Mistake: "ignores the deletion of a pod that arrives wrapped as a missed delete",
		Laws:    laws(events.CacheRebuilt),
		Faulty:  podCache(false),
		Mended:  podCache(true),
	}, {
		Name: "container-forgotten", Origin: "Volcano, vGPU Release",
		Mistake: "gives back only one of a pod's containers on each GPU",
		Laws:    laws(events.CacheRebuilt),
		Faulty:  sharedGPUs(func(_, container int64) int64 { return container }),
		Mended:  sharedGPUs(func(earlier, container int64) int64 { return earlier + container }),
	}}
}

// podNodes has the node of each pod, by UID.
type podNodes map[string]string

func podCache(unwraps bool) props.Suite {
	return events.Cache[podNodes]{
		New: func() podNodes { return podNodes{} },
		Pods: events.Handlers[podNodes, events.Pod]{
			Add: func(c podNodes, p events.Pod) { c[p.UID] = p.Node },
			Delete: func(c podNodes, p events.Pod, tombstone bool) {
				if unwraps || !tombstone {
					delete(c, p.UID)
				}
			},
		},
	}
}

// gpuMemory has what is in use on each node's two GPUs.
type gpuMemory map[string][2]int64

func sharedGPUs(tally func(earlier, container int64) int64) props.Suite {
	return events.Cache[gpuMemory]{
		New:   func() gpuMemory { return gpuMemory{} },
		Shape: props.Shape{Resources: []string{"gpu-memory"}},
		Pods: events.Handlers[gpuMemory, events.Pod]{
			Add: func(m gpuMemory, p events.Pod) {
				if used := m[p.Node]; p.Active() {
					for _, c := range p.Containers {
						used[c.Device] += c.Request["gpu-memory"]
					}
					m[p.Node] = used
				}
			},
			Delete: func(m gpuMemory, p events.Pod, _ bool) {
				var held [2]int64
				for _, c := range p.Containers {
					held[c.Device] = tally(held[c.Device], c.Request["gpu-memory"])
				}
				if used := m[p.Node]; p.Active() {
					m[p.Node] = [2]int64{used[0] - held[0], used[1] - held[1]}
				}
			},
		},
	}
}
