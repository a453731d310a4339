package apex

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
	"github.com/schedkern/schedkern/props/draw"
)

// A drawer draws a model, and then steps that refer to it.
type drawer struct {
	*draw.Source
	most       int64 // of any amount
	churn      bool  // few hosts and containers, so that requests meet and cohorts move
	hosts      map[string]bool
	known      []string // hosts that have been named
	containers []string // ids that steps may name
}

func newDrawer(s *draw.Source) *drawer {
	return &drawer{Source: s, most: draw.OneOf[int64](s, 4, 4, 40, 5000, math.MaxInt32), churn: s.Chance(0.4), hosts: map[string]bool{}}
}

// list draws up to most items, or with churn, from few to twice as many.
func list[T any](d *drawer, few, most int, item func(int) T) []T {
	least := draw.OneOf(d.Source, 0, few, few, few)
	if d.churn {
		least, most = few, 2*few
	}
	return draw.List(d.Source, least, most, item)
}

func (d *drawer) vector(most int64) apexref.Resources {
	return apexref.Resources{Memory: d.Int64(0, most), VCores: d.Int64(0, most)}
}

// host draws a known host with the given chance, and otherwise a new one.
func (d *drawer) host(known float64) string {
	if d.Chance(known) && len(d.known) > 0 {
		return draw.OneOf(d.Source, d.known...)
	}
	d.known = append(d.known, d.UniqueName(d.hosts)+draw.OneOf(d.Source, "", "", "", ":1"))
	return d.known[len(d.known)-1]
}

func (d *drawer) node(known float64) apexref.Node {
	n := apexref.Node{Host: d.host(known), Capacity: d.vector(d.most)}
	if d.Bool() || d.churn {
		n.Capacity = apexref.Resources{Memory: d.most, VCores: d.most}
	}
	if d.Chance(0.3) {
		n.Used = d.vector(d.most)
	}
	if d.Chance(0.2) {
		n.State = ptr.To(draw.OneOf(d.Source, "lost", "running", "unhealthy", "new", "RUNNING", ""))
	}
	return n
}

// laterReport draws a report that comes between requests.
func (d *drawer) laterReport() *apexref.Node {
	n := d.node(0.85)
	if d.Chance(0.3) {
		n.State = ptr.To("lost")
	}
	return &n
}

func (d *drawer) container() string { return draw.OneOf(d.Source, d.containers...) }

func (d *drawer) model() (m apexref.Model) {
	m.Nodes = slices.Concat(d.fullNodes(), list(d, 2, 140, func(int) apexref.Node { return d.node(0.1) }))
	ids, groups := map[string]bool{}, list(d, 1, 20, func(int) string { return d.Name() })
	mostNeeded := max(d.most/draw.OneOf[int64](d.Source, 1, 2, 8), 1)
	m.Containers = list(d, 3, 70, func(int) apexref.Container {
		c := apexref.Container{ID: d.UniqueName(ids), Need: d.vector(mostNeeded)}
		for len(groups) > 0 && len(c.Groups) < 4 && d.Chance(0.45) {
			c.Groups = append(c.Groups, draw.OneOf(d.Source, groups...))
		}
		if len(c.Groups) > 1 && d.Chance(0.2) { // many operators, the telling ones last
			c.Groups = append(slices.Repeat(c.Groups[:1], d.Int(1, 70)), c.Groups...)
		}
		d.containers = append(d.containers, c.ID)
		return c
	})
	if d.Bool() {
		m.Requested = draw.Map(d.Source, groups, func(string) string { return d.host(0.85) })
	}
	if len(m.Containers) > 0 {
		m.Strict, m.Preferred = d.peers(), d.peers()
		d.addFault(&m)
	}
	return m
}

// fullNodes sometimes draws enough hosts without room to push the others across
// the words of a bit set.
func (d *drawer) fullNodes() []apexref.Node {
	if !d.Chance(0.03) {
		return nil
	}
	return lists.Make(64-d.Index(4), func(i int) apexref.Node { return apexref.Node{Host: fmt.Sprint("full-", i)} })
}

func (d *drawer) peers() [][]string {
	if !d.Chance(0.7) {
		return nil
	}
	return list(d, 2, 20, func(int) []string {
		return list(d, 2, 70, func(int) string { return d.container() })
	})
}

// addFault leaves a model with at most one reason for a refusal, and seldom that.
func (d *drawer) addFault(m *apexref.Model) {
	const conflict, duplicate, unknownPeer, unknownInSteps = 0, 1, 2, 3
	fault := -1
	if d.Chance(0.05) {
		fault = d.Index(4)
	}
	if fault != conflict {
		dropConflicts(m)
	}
	switch fault {
	case duplicate:
		m.Containers = append(m.Containers, apexref.Container{ID: d.container()})
	case unknownInSteps:
		d.containers = append(d.containers, "unknown")
	case unknownPeer:
		lists := draw.OneOf(d.Source, &m.Strict, &m.Preferred)
		*lists = append(*lists, []string{"unknown"})
	}
}

// dropConflicts leaves one container of each cohort in each strict list.
func dropConflicts(m *apexref.Model) {
	cohort := cohortsOf(m.Containers)
	for i, list := range m.Strict {
		kept := map[string]string{}
		m.Strict[i] = slices.DeleteFunc(list, func(id string) bool {
			if _, taken := kept[cohort[id]]; !taken {
				kept[cohort[id]] = id
			}
			return kept[cohort[id]] != id
		})
	}
}

// steps draws a history. Its least length is a choice of its own, which shrinks.
func steps[Step any](d *drawer, step func(int) Step) []Step {
	return draw.List(d.Source, draw.OneOf(d.Source, 0, 4, 12, 30), 200, step)
}

func drawPlace(s *draw.Source) apexref.PlaceIn {
	d := newDrawer(s)
	in := apexref.PlaceIn{Model: d.model()}
	if s.Chance(0.4) || d.churn {
		in.Steps = steps(d, func(int) apexref.PlaceStep {
			if s.Chance(0.25) || len(d.containers) == 0 {
				return apexref.PlaceStep{Report: d.laterReport()}
			}
			return apexref.PlaceStep{Place: ptr.To(d.container())}
		})
	}
	return in
}

func drawReissue(s *draw.Source) apexref.ReissueIn {
	d := newDrawer(s)
	in := apexref.ReissueIn{Model: d.model()}
	now := draw.OneOf[int64](s, 0, 0, 100, math.MaxInt32-100)
	advance := func(steps ...int64) *int64 {
		now = min(max(now+draw.OneOf(s, steps...), 0), math.MaxInt32)
		return ptr.To(now)
	}
	in.Steps = steps(d, func(int) apexref.ReissueStep {
		switch kind := s.Index(10); {
		case kind < 5 && len(d.containers) > 0:
			return apexref.ReissueStep{Place: ptr.To(d.container()), At: advance(0, 0, 0, 1, -1)}
		case kind < 8:
			return apexref.ReissueStep{Tick: advance(apex.Timeout+1, apex.Timeout, 1, 100, 0, -apex.Timeout-1)}
		case kind == 8 && len(d.containers) > 0:
			return apexref.ReissueStep{Granted: ptr.To(d.container())}
		}
		return apexref.ReissueStep{Report: d.laterReport()}
	})
	if len(in.Steps) == 0 && s.Bool() {
		in.Steps = nil
	}
	return in
}

func drawNodesExcept(s *draw.Source) apexref.NodesExceptIn {
	name := func(int) string {
		if base := s.Name(); base != "" {
			return base + draw.OneOf(s, "", "", ":1", ":2", ":", "::1", ":1:2")
		}
		return draw.OneOf(s, "", "::1")
	}
	return apexref.NodesExceptIn{Hosts: draw.List(s, 0, 300, name), Except: draw.List(s, 0, 70, name)}
}
