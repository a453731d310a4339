package volcano_test

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"volcano.sh/volcano/pkg/scheduler/api"
	drfplugin "volcano.sh/volcano/pkg/scheduler/plugins/drf"

	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

// These tests hold the rule drf.Volcano2026 to Volcano's own functions, bit for bit.

// A holding has amounts of cpu, memory and GPUs, in the order of a pool's columns.
type holding struct{ Held, Other [3]float64 }

// drawHolding leans toward amounts, and differences, that are near Volcano's epsilon of 0.1.
func drawHolding(s *draw.Source) (h holding) {
	for i := range h.Held {
		h.Held[i] = draw.OneOf(s, 0, 0.05, float64(s.Int64(0, 1<<40)))
		h.Other[i] = draw.OneOf(s, 0, h.Held[i], float64(s.Int64(0, 1<<40))) + draw.OneOf(s, 0, 0.05, 0.0999, 0.1, 0.2, 9)
	}
	return h
}

func resourceOf(v [3]float64) resource {
	return &api.Resource{MilliCPU: v[0], Memory: v[1], ScalarResources: map[corev1.ResourceName]float64{api.GPUResourceName: v[2]}}
}

func poolOf(v [3]float64) *drf.Pool {
	pool, err := drf.Volcano2026.NewPool(map[string]float64{"cpu": v[0], "memory": v[1], api.GPUResourceName: v[2]}, isa.Best)
	must(err)
	return pool
}

func TestKernelShare(t *testing.T) {
	ssn := session(k8s.Volcano(cluster.Cluster{Jobs: []cluster.Job{{Name: "job", Pods: []cluster.Pod{{Name: "pod", Node: "node"}}}}}), "")
	props.Test(t, props.Agreement[holding, float64]{
		Gen: drawHolding,
		Reference: func(h holding) (float64, error) {
			for _, task := range ssn.Jobs["default/job"].Tasks {
				task.Resreq, ssn.TotalResource = resourceOf(h.Held), resourceOf(h.Other)
			}
			drfplugin.New(nil).OnSessionOpen(ssn)
			return gauges()["volcano_job_share job default"], nil
		},
		Candidate: func(h holding) (float64, error) {
			share, _ := poolOf(h.Other).Share(h.Held[:])
			return share, nil
		},
	}, props.Tolerance(0), props.Cases(200))
}

// The plugin takes a task from its job with Resource.Sub, which panics at an overdraft.
func TestKernelOverdraft(t *testing.T) {
	props.Test(t, props.Agreement[holding, bool]{
		Gen: drawHolding,
		Reference: func(h holding) (refused bool, _ error) {
			defer func() { refused = recover() != nil }()
			resourceOf(h.Held).Sub(resourceOf(h.Other))
			return false, nil
		},
		Candidate: func(h holding) (refused bool, _ error) {
			ledger, err := drf.NewLedger(poolOf([3]float64{1, 1, 1}), []drf.Job{{Held: h.Held[:]}}, nil)
			must(err)
			task, err := ledger.NewTask(0, h.Other[:])
			must(err)
			return errors.Is(ledger.Deallocate(task), drf.ErrInsufficient), nil
		},
	})
}
