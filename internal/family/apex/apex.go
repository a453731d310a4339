// Package apex is the catalog's entry for the apex family.
package apex

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
	"github.com/schedkern/schedkern/kernels/isa"
)

// Family holds the apex kernels, their workloads and their curve.
var Family = family.Family{Name: "apex", Workloads: workloads, Curves: curves}

func init() { Family.Add(place, reissue, nodesExcept) }

var planRefusals = []kernels.Refusal{apex.ErrDuplicateContainer, apex.ErrUnknownContainer, apex.ErrConflictingConstraints}

var place = &family.Def[apexref.PlaceIn, apexref.PlaceOut]{
	Name:       "apex.place",
	Summary:    "the host on which each container is requested",
	Reference:  apexref.Place,
	Bind:       bindPlace,
	Refusals:   planRefusals,
	Generate:   drawPlace,
	Laws:       placeLaws,
	OutOfSteps: apexref.ErrOutOfSteps,
}

var reissue = &family.Def[apexref.ReissueIn, apexref.ReissueOut]{
	Name:       "apex.reissue",
	Summary:    "pending requests, repeated when they time out",
	Reference:  apexref.Reissue,
	Bind:       bindReissue,
	Refusals:   planRefusals,
	Generate:   drawReissue,
	Laws:       reissueLaws,
	OutOfSteps: apexref.ErrOutOfSteps,
}

var nodesExcept = &family.Def[apexref.NodesExceptIn, apexref.NodesExceptOut]{
	Name:      "apex.nodes_except",
	Summary:   "the blacklist that confines a request to some hosts",
	Reference: apexref.NodesExcept,
	Bind:      bindNodesExcept,
	Generate:  drawNodesExcept,
	Laws:      exceptLaws,
}

// A binding is the fast version's state for one model. Its hosts are numbered in
// the order of their first reports, which is the order of the scan.
type binding struct {
	hosts     []string
	hostIndex map[string]int
	cluster   *apex.Cluster
	placer    *apex.Placer
	undo      []report // takes back the reports that the steps make
}

type report struct {
	host int
	apex.Report
}

func newBinding(m apexref.Model, steps []apexref.ReissueStep) (b *binding, err error) {
	if max(len(m.Containers), len(steps)) > kernels.MaxItems {
		return nil, fmt.Errorf("%w: more than MaxItems (%d) containers or steps", kernels.ErrTooLarge, kernels.MaxItems)
	}
	b = &binding{hostIndex: map[string]int{}}
	opening, latest := make([]report, len(m.Nodes)), map[int]apex.Report{}
	for i, node := range m.Nodes {
		opening[i] = *b.report(&node)
		latest[opening[i].host] = opening[i].Report
	}
	for _, step := range steps {
		if r := b.report(step.Report); r != nil {
			b.undo = append(b.undo, report{r.host, latest[r.host]})
		}
	}
	plan := b.plan(m)
	if b.cluster, err = apex.NewCluster(len(b.hosts)); err != nil {
		return nil, err
	}
	if err := b.takeIn(opening...); err != nil {
		return nil, err
	}
	b.placer, err = apex.NewPlacer(b.cluster, plan)
	return b, err
}

func (b *binding) host(name string) int {
	i, known := b.hostIndex[name]
	if !known {
		i = len(b.hosts)
		b.hostIndex[name], b.hosts = i, append(b.hosts, name)
	}
	return i
}

func running(n *apexref.Node) bool { return n.State == nil || *n.State == "running" }

// report converts a node, if there is one.
func (b *binding) report(n *apexref.Node) *report {
	if n == nil {
		return nil
	}
	return &report{b.host(n.Host), apex.Report{Running: running(n), Capacity: apex.Resources(n.Capacity), Used: apex.Resources(n.Used)}}
}

func (b *binding) plan(m apexref.Model) apex.Plan {
	plan := apex.Plan{Requested: map[string]int{}, Strict: m.Strict, Preferred: m.Preferred}
	for _, c := range m.Containers {
		plan.Containers = append(plan.Containers, apex.Container{ID: c.ID, Need: apex.Resources(c.Need), Groups: c.Groups})
	}
	for _, group := range slices.Sorted(maps.Keys(m.Requested)) {
		plan.Requested[group] = b.host(m.Requested[group])
	}
	return plan
}

func (b *binding) takeIn(reports ...report) error {
	for _, r := range reports {
		if err := b.cluster.Report(r.host, r.Report); err != nil {
			return fmt.Errorf("%w: the report on %q has a number outside [0, 2^31)", err, b.hosts[r.host])
		}
	}
	return nil
}

// rewind goes back to the state before the first step.
func (b *binding) rewind() error {
	b.placer.Reset()
	b.placer.SetStepLimit(apex.MaxSteps)
	return b.takeIn(b.undo...)
}

func (b *binding) placement(container apexref.Container, p apex.Placement) apexref.Placement {
	out := apexref.Placement{Container: container.ID, Kind: apexref.Kind(p.Kind.String())}
	if p.Kind != apex.Unplaceable {
		out.RelaxLocality = ptr.To(p.Kind == apex.AnyHost)
	}
	if p.Host >= 0 {
		out.Host = ptr.To(b.hosts[p.Host])
	}
	return out
}

// stepsOf returns the steps of an apex.place as those of an apex.reissue.
func stepsOf(in apexref.PlaceIn) []apexref.ReissueStep {
	if in.Steps == nil {
		return lists.Map(in.Containers, func(c apexref.Container) apexref.ReissueStep { return apexref.ReissueStep{Place: &c.ID} })
	}
	return lists.Map(in.Steps, func(s apexref.PlaceStep) apexref.ReissueStep {
		return apexref.ReissueStep{Place: s.Place, Report: s.Report}
	})
}

type action int

const (
	takeReport action = iota
	firstRequest
	grant
	tick
)

// A step is an [apexref.ReissueStep] by index. An unknown container is -1, which
// leaves its refusal to the kernel.
type step struct {
	action    action
	container int
	time      int64
	report    *report
	outcome   apex.Placement // of a first request in an apex.place
}

func (b *binding) step(s apexref.ReissueStep) step {
	switch {
	case s.Place != nil && s.At != nil:
		return step{action: firstRequest, container: b.placer.Index(*s.Place), time: *s.At}
	case s.Place != nil:
		return step{action: firstRequest, container: b.placer.Index(*s.Place)}
	case s.Granted != nil:
		return step{action: grant, container: b.placer.Index(*s.Granted)}
	case s.Tick != nil:
		return step{action: tick, time: *s.Tick}
	}
	return step{action: takeReport, report: b.report(s.Report)}
}

func isMalformed(s apexref.ReissueStep) bool {
	return !slices.Contains([]apexref.ReissueStep{{Report: s.Report}, {Place: s.Place, At: s.At}, {Granted: s.Granted}, {Tick: s.Tick}}, s) ||
		s == apexref.ReissueStep{At: s.At}
}

// prepare checks the steps of a case and builds what running them needs.
func prepare(in apexref.ReissueIn) (*binding, []step, error) {
	if i := slices.IndexFunc(in.Steps, isMalformed); i >= 0 {
		return nil, nil, fmt.Errorf("%w: step %d must do exactly one thing", kernels.ErrOutOfRange, i)
	}
	b, err := newBinding(in.Model, in.Steps)
	if err != nil {
		return nil, nil, err
	}
	steps := lists.Map(in.Steps, b.step)
	b.hostIndex = nil // so that a curve does not count it as the kernel's memory
	return b, steps, nil
}

func bindPlace(in apexref.PlaceIn, _ isa.Set) (call family.Call[apexref.PlaceOut], err error) {
	b, steps, err := prepare(apexref.ReissueIn{Model: in.Model, Steps: stepsOf(in)})
	call.Run = func() error { return cmp.Or(b.rewind(), b.placeAll(steps)) }
	call.Out = func() (out apexref.PlaceOut) {
		for _, s := range steps {
			if s.action == firstRequest {
				out.Placements = append(out.Placements, b.placement(in.Containers[s.container], s.outcome))
			}
		}
		return out
	}
	return call, err
}

func (b *binding) placeAll(steps []step) (err error) {
	for i := range steps {
		if s := &steps[i]; s.action == firstRequest {
			s.outcome, err = b.placer.Place(s.container)
		} else {
			err = b.takeIn(*s.report)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A session runs the steps of one apex.reissue.
type session struct {
	*binding
	steps    []step
	pending  *apex.PendingList
	oneTick  []apex.Reissue
	reissues []reissued
	tickEnds []int // in reissues
	final    []apex.Request
}

// reissued is the part of an [apex.Reissue] that an answer shows.
type reissued struct {
	container int
	apex.Placement
}

func bindReissue(in apexref.ReissueIn, _ isa.Set) (call family.Call[apexref.ReissueOut], err error) {
	s := &session{}
	if s.binding, s.steps, err = prepare(in); err == nil {
		s.pending, err = apex.NewPendingList(s.placer)
	}
	return family.Call[apexref.ReissueOut]{Run: s.run, Out: func() apexref.ReissueOut { return s.out(in.Containers) }}, err
}

func (s *session) run() error {
	s.pending.Reset()
	s.reissues, s.tickEnds = s.reissues[:0], s.tickEnds[:0]
	err := s.rewind()
	for i := 0; i < len(s.steps) && err == nil; i++ {
		switch step := s.steps[i]; step.action {
		case takeReport:
			err = s.takeIn(*step.report)
		case firstRequest:
			_, err = s.pending.Issue(step.container, step.time)
		case grant:
			err = s.pending.Grant(step.container)
		case tick:
			err = s.tick(step.time)
		}
	}
	s.final = s.pending.AppendRequests(s.final[:0])
	return err
}

func (s *session) tick(now int64) (err error) {
	s.oneTick, err = s.pending.AppendReissues(s.oneTick[:0], now)
	for _, r := range s.oneTick {
		s.reissues = append(s.reissues, reissued{r.Issued.Container, r.Issued.Placement})
	}
	if s.tickEnds = append(s.tickEnds, len(s.reissues)); len(s.reissues) > apexref.MaxReissues {
		return fmt.Errorf("%w: more than MaxReissues (%d) new requests", kernels.ErrTooLarge, apexref.MaxReissues)
	}
	return err
}

func (s *session) out(containers []apexref.Container) (out apexref.ReissueOut) {
	start := 0
	for _, end := range s.tickEnds {
		issued := lists.Map(s.reissues[start:end], func(r reissued) apexref.Placement { return s.placement(containers[r.container], r.Placement) })
		out.Ticks, start = append(out.Ticks, issued), end
	}
	for _, r := range s.final {
		out.Pending = append(out.Pending, apexref.Pending{Placement: s.placement(containers[r.Container], r.Placement), IssuedAt: r.IssuedAt})
	}
	return out
}

func bindNodesExcept(in apexref.NodesExceptIn, _ isa.Set) (call family.Call[apexref.NodesExceptOut], err error) {
	blacklist, err := apex.NewBlacklist(in.Hosts)
	var hosts []string
	call.Run = func() error {
		hosts = blacklist.AppendExcept(hosts[:0], in.Except)
		return nil
	}
	call.Out = func() apexref.NodesExceptOut { return apexref.NodesExceptOut{Hosts: slices.Clone(hosts)} }
	return call, err
}
