package amounts

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/bounds"
)

// Laws of [Requests].
const (
	RequestsCoverPeak  props.Law = "requests.cover-peak"  // at least the most that runs at once
	RequestsWithinPeak props.Law = "requests.within-peak" // and no more
)

// A Pod is the model of [Requests].
type Pod struct {
	Init       []Container // start one by one, before the others
	Containers []Container // one or more
	Overhead   props.Resources

	// Request is for the pod as a whole. Where it lists a resource, it stands in
	// for the containers, and is never below what they need.
	Request props.Resources
}

// A Container is one of a [Pod].
type Container struct {
	Name    string
	Request props.Resources
	Sidecar bool // an init container that keeps running
}

// Peak returns the most of each resource that the pod holds at one time, with
// its overhead. An init container runs beside the sidecars that are listed before it.
func (p Pod) Peak() props.Resources {
	peak, running := props.Resources{}, props.Resources{}
	beside := func(c Container, stays bool) {
		now := maps.Clone(running)
		add(now, c.Request)
		for name, amount := range now {
			peak[name] = max(peak[name], amount)
		}
		if stays {
			running = now
		}
	}
	for _, c := range p.Init {
		beside(c, c.Sidecar)
	}
	for _, c := range p.Containers {
		beside(c, true)
	}
	maps.Copy(peak, p.Request)
	add(peak, p.Overhead)
	return peak
}

// add saturates.
func add(sum, amounts props.Resources) {
	for name, amount := range amounts {
		sum[name] += min(amount, math.MaxInt64-sum[name])
	}
}

// Requests is the suite for a function that works out what a pod requests. It
// checks [RequestsCoverPeak] and [RequestsWithinPeak], in the resources of the
// Shape; others, such as a count of pods, may be anything.
type Requests[In any] struct {
	Request func(In) (props.Resources, error)

	// Build turns a pod into an In. It is not needed if In is [Pod].
	Build func(Pod) In

	// Adjust, if set, edits each pod first: to drop the overhead, say.
	Adjust func(*Pod)

	// PodLevel lets a pod have a Request of its own, for cpu and memory.
	PodLevel bool

	Shape props.Shape // its Resources, Max and MaxItems
}

// Plan implements [props.Suite].
func (r Requests[In]) Plan() (_ *props.Plan, err error) {
	if r.Request == nil {
		return nil, errors.New("the suite's Request is not set")
	}
	if r.Shape, err = bounds.Complete(r.Shape); err != nil {
		return nil, err
	}
	return props.Model[Pod, In, props.Resources]{
		Name: "requests", Gen: r.draw, Build: r.Build,
		Call: func(_ Pod, in In, _ func()) (props.Resources, error) { return r.Request(in) },
		Rules: []props.Rule[Pod, props.Resources]{{
			Law: RequestsCoverPeak, Says: "A request covers the most that the pod runs at once, and its overhead.",
			Check: r.never(func(got, peak int64) bool { return got < peak }),
		}, {
			Law: RequestsWithinPeak, Says: "A request is no more than the most that the pod runs at once, and its overhead.",
			Check: r.never(func(got, peak int64) bool { return got > peak }),
		}},
	}.Plan()
}

func (r Requests[In]) never(wrong func(got, peak int64) bool) func(*props.Trial[Pod, props.Resources]) error {
	return func(t *props.Trial[Pod, props.Resources]) error {
		peak := t.In.Peak()
		for _, name := range r.Shape.Resources {
			if wrong(t.Out[name], peak[name]) {
				return fmt.Errorf("at its peak the pod holds %d %s", peak[name], name)
			}
		}
		return nil
	}
}

func (r Requests[In]) draw(s *draw.Source) (p Pod) {
	p.Init = draw.List(s, 0, r.Shape.MaxItems, func(i int) Container {
		return Container{"init" + strconv.Itoa(i), bounds.Amounts(s, r.Shape), s.Bool()}
	})
	p.Containers = draw.List(s, 1, r.Shape.MaxItems, func(i int) Container {
		return Container{Name: "c" + strconv.Itoa(i), Request: bounds.Amounts(s, r.Shape)}
	})
	if r.PodLevel && s.Chance(0.4) {
		request := bounds.Amounts(s, r.Shape)
		maps.DeleteFunc(request, func(name string, _ int64) bool { return name != "cpu" && name != "memory" })
		for name, needed := range p.Peak() {
			if _, ok := request[name]; ok {
				add(request, props.Resources{name: needed})
			}
		}
		p.Request = request
	}
	if s.Chance(0.4) {
		p.Overhead = bounds.Amounts(s, r.Shape)
	}
	if r.Adjust != nil {
		r.Adjust(&p)
	}
	return p
}
