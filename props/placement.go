package props

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props/draw"
)

// A Placement is the suite for a function that puts pods on nodes, or on the
// devices of one node. Its model is a [Batch]. Placing must leave the input as it
// was ([CallKeepsInput]); to test a function that commits, see [Ledger].
//
// By default it checks [PlacementValid] and [PlacementWithinCapacity]. You may
// claim [PlacementComplete], [PlacementGang] and [CallAnyOrder].
type Placement[In any] struct {
	// Place returns the name of the node of each pod that it places, by the
	// pod's name. The empty name is no node.
	Place func(In) (map[string]string, error)

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Batch)
	Build    func(Batch) In
	Gen      func(*draw.Source) In
	Describe func(In) Batch
}

type nodeOfPod = map[string]string

// Plan implements [Suite].
func (p Placement[In]) Plan() (*Plan, error) {
	if p.Place == nil {
		return nil, missing("Place")
	}
	f := function[Batch, In, nodeOfPod]{
		source: inputs[Batch, In]{p.Shape, p.Adjust, p.Build, p.Gen, p.Describe}.from(Shape.Batch, nil),
		name:   "placement",
		invoke: func(_ *trial, b Batch, in In) (nodeOfPod, error) {
			placed, err := p.Place(in)
			placed = maps.Clone(placed)
			if indexOf(b.Nodes, "") < 0 {
				maps.DeleteFunc(placed, func(_, node string) bool { return node == "" })
			}
			return placed, err
		},
		timed: func(_ Batch, in In) func() error {
			return func() error {
				placed, err := p.Place(in)
				for _, node := range placed {
					if node != "" {
						return err
					}
				}
				return cmp.Or(err, ErrNotExercised)
			}
		},
		ties:   func(Batch, nodeOfPod, nodeOfPod) bool { return true },
		byName: func(t *trial, _ Batch, placed nodeOfPod) *snapshot { return take(t, placed) },
	}
	return f.plan(
		onAnswers(PlacementValid, placementValid),
		onAnswers(PlacementWithinCapacity, placementWithinCapacity),
		onAnswers(PlacementComplete, placementComplete),
		onAnswers(PlacementGang, placementGang),
	)
}

func placementValid(_ *trial, b Batch, placed nodeOfPod) error {
	return judgeAll(slices.Sorted(maps.Keys(placed)), func(pod string) error {
		switch {
		case indexOf(b.Pods, pod) < 0:
			return fmt.Errorf("there is no pod %q", pod)
		case indexOf(b.Nodes, placed[pod]) < 0:
			return fmt.Errorf("there is no node %q", placed[pod])
		}
		return nil
	})
}

// freeAfter is what each node has left once the pods are placed.
func (b Batch) freeAfter(placed nodeOfPod) map[string]Resources {
	free := make(map[string]Resources, len(b.Nodes))
	for _, node := range b.Nodes {
		free[node.Name] = node.Free()
	}
	for _, pod := range b.Pods {
		if node, ok := placed[pod.Name]; ok && free[node] != nil {
			free[node].subtract(pod.Request)
		}
	}
	return free
}

func placementWithinCapacity(_ *trial, b Batch, placed nodeOfPod) error {
	free := b.freeAfter(placed)
	return judgeAll(b.Pods, func(pod Task) error {
		node, ok := placed[pod.Name]
		if !ok {
			return ErrNotExercised
		}
		for _, name := range slices.Sorted(maps.Keys(pod.Request)) {
			if pod.Request[name] > 0 && free[node][name] < 0 {
				return fmt.Errorf("%s is on %s, which ends %d over its capacity of %s", pod.Name, node, -free[node][name], name)
			}
		}
		return nil
	})
}

func placementComplete(_ *trial, b Batch, placed nodeOfPod) error {
	free := b.freeAfter(placed)
	return judgeAll(b.Pods, func(pod Task) error {
		if _, ok := placed[pod.Name]; ok {
			return ErrNotExercised
		}
		return judgeAll(b.Nodes, func(node Node) error {
			if surelyFits(pod.Request, free[node.Name]) {
				return fmt.Errorf("%s is left out, but fits in the %s that is left of %s", pod.Name, brief(free[node.Name]), node.Name)
			}
			return nil
		})
	})
}

func placementGang(_ *trial, b Batch, placed nodeOfPod) error {
	size, running := map[string]int{}, map[string]int{}
	for _, pod := range b.Pods {
		size[pod.Job]++
		if _, ok := placed[pod.Name]; ok {
			running[pod.Job]++
		}
	}
	return judgeAll(slices.Sorted(maps.Keys(size)), func(job string) error {
		if running[job] > 0 && running[job] < size[job] {
			return fmt.Errorf("%d of %d pods of the job %q are placed", running[job], size[job], job)
		}
		return exercisedIf(size[job] > 1)
	})
}
