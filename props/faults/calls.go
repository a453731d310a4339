package faults

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// callFaults are those that lie in how a function is set up or called, and not in one model.
func callFaults() []Fault {
	return []Fault{{
		Name: "unused-row-is-nil", Origin: "Slurm 04eb8d9dd4",
		Mistake: "merges the cores of all sharing rows, though a row that never held a job has none",
		Laws:    laws(props.CallNoPanic),
		Faulty:  sharingRows(false),
		Mended:  sharingRows(true),
	}, {
		Name: "too-big-not-rejected", Origin: "flux-sched #859",
		Mistake: "ends in a range error on a job larger than the machine, before the test that calls it unsatisfiable",
		Laws:    laws(props.CallExpectedErrors), Options: []props.Option{props.Errors(errUnsatisfiable)},
		Faulty: planner(false),
		Mended: planner(true),
	}, {
		Name: "shared-action-field", Origin: "Volcano #5154",
		Mistake: "keeps the caller's view in a field of the one action that serves all workers",
		Laws:    laws(props.CallConcurrent), Claims: laws(props.CallConcurrent),
		Faulty: allocateAction(true),
		Mended: allocateAction(false),
	}, {
		Name: "daemon-over-evicts", Origin: "YuniKorn, required-node GetVictims",
		Mistake: "evicts until the victims cover the whole request, whatever is free",
		Laws:    laws(props.VictimsMinimal), Claims: laws(props.VictimsSufficient, props.VictimsMinimal),
		Faulty: daemonVictims(false),
		Mended: daemonVictims(true),
	}}
}

// sharingRows deals the tasks out to rows that share the node in turns, and
// evicts them all if they hold anything. The number of rows is a setting.
func sharingRows(skipUnused bool) props.Suite {
	type partition struct{ Rows int }
	settings := func(s *draw.Source) partition { return partition{Rows: s.Int(1, 4)} }
	return props.Given(settings, func(config partition) props.Suite {
		return props.Victims[props.Preemption]{Select: func(p props.Preemption) (victims []string, _ error) {
			if len(p.Tasks) == 0 {
				return nil, nil
			}
			rows := make([]*[]string, config.Rows)
			for i, task := range p.Tasks {
				row := cmp.Or(rows[i%len(rows)], new([]string))
				*row, rows[i%len(rows)] = append(*row, task.Name), row
			}
			for _, row := range rows {
				if row != nil || !skipUnused {
					victims = append(victims, *row...)
				}
			}
			return victims, nil
		}}
	})
}

var errUnsatisfiable = errors.New("the job can never run")

// planner says whether a job can start now, from a plan that spans the machine's cores.
func planner(testsSizeFirst bool) props.Suite {
	return props.Filter[props.Offer]{
		Shape: props.Shape{Resources: []string{"cores"}},
		Fits: func(o props.Offer) (bool, error) {
			asked, total := o.Request["cores"], o.Node.Capacity["cores"]
			switch {
			case asked > total && testsSizeFirst:
				return false, errUnsatisfiable
			case asked > total:
				return false, fmt.Errorf("%d cores are out of the plan's range", asked)
			}
			return asked <= max(o.Node.Free()["cores"], 0), nil
		},
	}
}

// allocateAction picks the node with the most free CPU in a worker's view.
func allocateAction(keepsView bool) props.Suite {
	var field atomic.Pointer[[]props.Node] // atomic, so that the race detector lets the fault's tests run
	return props.Choice[props.Node]{Choose: func(view []props.Node) (int, error) {
		if keepsView {
			own := view
			field.Store(&own)
			runtime.Gosched() // the action waits for its plugins here
			view = *field.Load()
		}
		best := slices.MaxFunc(view, func(a, b props.Node) int { return cmp.Compare(a.Free()["cpu"], b.Free()["cpu"]) })
		return slices.IndexFunc(view, func(n props.Node) bool { return n.Name == best.Name }), nil
	}}
}

// daemonVictims makes room for a pod that must run on this node. Evicting for a
// pod that fits already breaks the same law, and must not hide the rest.
func daemonVictims(countsFree bool) props.Suite {
	return props.Victims[props.Preemption]{
		Shape: props.Shape{Resources: []string{"cpu"}, NoOverfull: true},
		Select: func(p props.Preemption) ([]string, error) {
			if !countsFree {
				p.Capacity = props.Resources{"cpu": p.Capacity["cpu"] - p.Free()["cpu"]}
			}
			candidates := slices.SortedStableFunc(slices.Values(p.Tasks), func(a, b props.Task) int {
				return cmp.Compare(b.Request["cpu"], a.Request["cpu"])
			})
			if victims, free := evictUntilFit(p, candidates, 0); shortIn(p.Preemptor.Request, free) == 0 {
				return victims, nil
			}
			return nil, nil
		},
	}
}
