package apex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
	"github.com/schedkern/schedkern/props/draw"
)

type (
	placeTrial   = family.Trial[apexref.PlaceIn, apexref.PlaceOut]
	reissueTrial = family.Trial[apexref.ReissueIn, apexref.ReissueOut]
	exceptTrial  = family.Trial[apexref.NodesExceptIn, apexref.NodesExceptOut]
)

// What the laws of both apex.place and apex.reissue say.
const (
	saysStrict   = "Two strict peers never have the same last given host."
	saysRunning  = "A host that is given is running, by its latest report."
	saysCapacity = "When a cohort is first given a host, or a different one, that host fits the whole cohort."
	saysLocality = "A placement names a host only if its kind is host, and relaxes locality only if its kind is any."
	saysOrder    = "The order of and within the lists of peers changes no answer."
)

var placeLaws = []family.Law[apexref.PlaceIn, apexref.PlaceOut]{
	{Name: "apex.locality", Says: saysLocality, Check: eachRequest(locality)},
	{Name: "apex.strict", Says: saysStrict, Check: eachRequest(strictPeersApart)},
	{Name: "apex.running", Says: saysRunning, Check: eachRequest(hostRuns)},
	{Name: "apex.capacity", Says: saysCapacity, Check: eachRequest(newHostFits)},
	{Name: "apex.together", Says: "With one request each and no report between, a cohort's members get one host.", Check: together},
	{Name: "apex.soft", Says: "A container is unplaceable only if it is grouped or has a strict peer, and no allowed host fits.", Check: eachRequest(soft)},
	{Name: "apex.preference", Says: "But for its pin, a cohort gets a disliked host only if all allowed hosts that fit are disliked.", Check: eachRequest(preference)},
	{Name: "apex.peer_order", Says: saysOrder, Check: func(t *placeTrial) error {
		return t.SameOn("with the peers shuffled", apexref.PlaceIn{Model: shufflePeers(t.Draw(), t.In.Model), Steps: t.In.Steps})
	}},
}

var reissueLaws = []family.Law[apexref.ReissueIn, apexref.ReissueOut]{
	{Name: "apex.timeout", Says: "A tick repeats only requests older than 30 heartbeats, keeps the same containers pending, and leaves none unplaceable.", Check: timeout},
	{Name: "apex.locality", Says: saysLocality, Check: eachRepeat(locality)},
	{Name: "apex.strict", Says: saysStrict, Check: pendingPeersApart},
	{Name: "apex.running", Says: saysRunning, Check: eachRepeat(hostRuns)},
	{Name: "apex.capacity", Says: saysCapacity, Check: eachRepeat(hostFits)},
	{Name: "apex.peer_order", Says: saysOrder, Check: func(t *reissueTrial) error {
		return t.SameOn("with the peers shuffled", apexref.ReissueIn{Model: shufflePeers(t.Draw(), t.In.Model), Steps: t.In.Steps})
	}},
}

var exceptLaws = []family.Law[apexref.NodesExceptIn, apexref.NodesExceptOut]{
	{Name: "apex.except", Says: "Every blacklisted host is the base of a reported name, and is not excepted.", Check: except},
}

func eachRequest(check requestCheck) func(*placeTrial) error {
	return func(t *placeTrial) error {
		asks := func(s apexref.ReissueStep) bool { return s.Place != nil }
		return followSteps(t.In.Model, stepsOf(t.In), asks, slices.Collect(slices.Chunk(t.Out.Placements, 1)), check)
	}
}

func isTick(s apexref.ReissueStep) bool { return s.Tick != nil }

// eachRepeat is for checks that need no pins or locations, since the answer
// does not show its first requests.
func eachRepeat(check requestCheck) func(*reissueTrial) error {
	return func(t *reissueTrial) error { return followSteps(t.In.Model, t.In.Steps, isTick, t.Out.Ticks, check) }
}

func locality(_ *replay, p apexref.Placement) error {
	if (p.Host != nil) != (p.Kind == apexref.OnHost) || (p.RelaxLocality == nil) != (p.Kind == apexref.Unplaceable) ||
		p.RelaxLocality != nil && *p.RelaxLocality != (p.Kind == apexref.AnyHost) {
		return fmt.Errorf("the placement of %q does not have the form of its kind, %q", p.Container, p.Kind)
	}
	return nil
}

func strictPeersApart(r *replay, p apexref.Placement) error {
	for _, peer := range slices.Concat(r.strict.ofContainer[p.Container]...) {
		if host, given := r.given[peer]; given && peer != p.Container && p.Host != nil && host == *p.Host {
			return fmt.Errorf("%q joins its strict peer %q on %q", p.Container, peer, host)
		}
	}
	return nil
}

// pendingPeersApart relies on a pending request's host being the last given.
func pendingPeersApart(t *reissueTrial) error {
	placements := lists.Map(t.Out.Pending, func(p apexref.Pending) apexref.Placement { return p.Placement })
	return newReplay(t.In.Model).follow(strictPeersApart, placements...)
}

func hostRuns(r *replay, p apexref.Placement) error {
	if p.Host != nil && !r.runs(*p.Host) {
		return fmt.Errorf("%q is given %q, which is not running", p.Container, *p.Host)
	}
	return nil
}

func hostFits(r *replay, p apexref.Placement) error {
	if p.Host != nil && !r.fits(p.Container, *p.Host) {
		return fmt.Errorf("%q is given %q, which does not fit its cohort's need of %+v", p.Container, *p.Host, r.need[r.cohort[p.Container]])
	}
	return nil
}

func (r *replay) followsPin(p apexref.Placement) bool {
	pin, pinned := r.pin[r.cohort[p.Container]]
	return pinned && p.Host != nil && *p.Host == pin
}

func newHostFits(r *replay, p apexref.Placement) error {
	if r.followsPin(p) && r.settled[r.cohort[p.Container]] {
		return nil
	}
	return hostFits(r, p)
}

func together(t *placeTrial) error {
	placed := map[string]bool{}
	for _, step := range stepsOf(t.In) {
		t.Assume(step.Place != nil && !placed[*step.Place])
		placed[*step.Place] = true
	}
	return eachRequest(func(r *replay, p apexref.Placement) error {
		if k := r.cohort[p.Container]; p.Host != nil && r.settled[k] && !r.followsPin(p) {
			return fmt.Errorf("%q is given %q, and the rest of its cohort %q", p.Container, *p.Host, r.pin[k])
		}
		return nil
	})(t)
}

func soft(r *replay, p apexref.Placement) error {
	if p.Kind != apexref.Unplaceable {
		return nil
	}
	if !r.grouped[p.Container] && r.strict.ofContainer[p.Container] == nil {
		return fmt.Errorf("%q is unplaceable, with no group and no strict peer", p.Container)
	}
	if hosts := r.suitable(p.Container); len(hosts) > 0 {
		return fmt.Errorf("%q is unplaceable, although %q is allowed and fits", p.Container, hosts[0])
	}
	return nil
}

func preference(r *replay, p apexref.Placement) error {
	disliked := r.locations(p.Container, r.preferred)
	if p.Host == nil || r.followsPin(p) || !disliked[*p.Host] {
		return nil
	}
	for _, host := range r.suitable(p.Container) {
		if !disliked[host] {
			return fmt.Errorf("%q is given the disliked %q, although %q is allowed and fits", p.Container, *p.Host, host)
		}
	}
	return nil
}

func shufflePeers(s *draw.Source, m apexref.Model) apexref.Model {
	shuffle := func(peers [][]string) [][]string {
		return lists.Edited(draw.Shuffled(s, peers), func(list *[]string) { *list = draw.Shuffled(s, *list) })
	}
	m.Strict, m.Preferred = shuffle(m.Strict), shuffle(m.Preferred)
	return m
}

// timeout picks a tick, and asks for the pending list just before and after it.
func timeout(t *reissueTrial) error {
	ticks := slices.DeleteFunc(lists.Indices(len(t.In.Steps)), func(i int) bool { return !isTick(t.In.Steps[i]) })
	unplaceable := func(p apexref.Pending) bool { return p.Kind == apexref.Unplaceable }
	t.Assert(!slices.ContainsFunc(t.Out.Pending, unplaceable), "a pending request is %s", apexref.Unplaceable)
	t.Assert(len(ticks) == len(t.Out.Ticks), "%d ticks have %d answers", len(ticks), len(t.Out.Ticks))
	t.Assume(len(ticks) > 0)
	n := t.Draw().Index(len(ticks))
	before := t.MustAsk(apexref.ReissueIn{Model: t.In.Model, Steps: t.In.Steps[:ticks[n]]})
	after := t.MustAsk(apexref.ReissueIn{Model: t.In.Model, Steps: t.In.Steps[:ticks[n]+1]})
	want, err := applyTick(before.Pending, t.Out.Ticks[n], *t.In.Steps[ticks[n]].Tick)
	if err != nil {
		return fmt.Errorf("at step %d, %w", ticks[n], err)
	}
	return family.Same(fmt.Sprintf("after step %d, the pending list", ticks[n]), after.Pending, want)
}

// applyTick puts a tick's new requests in the places of the old ones.
func applyTick(pending []apexref.Pending, issued []apexref.Placement, now int64) ([]apexref.Pending, error) {
	for i, old := range pending {
		if len(issued) > 0 && issued[0].Container == old.Container {
			if age := now - old.IssuedAt; age <= apex.Timeout || issued[0].Kind == apexref.Unplaceable {
				return nil, fmt.Errorf("%q is repeated as %s after %d heartbeats", old.Container, issued[0].Kind, age)
			}
			pending[i], issued = apexref.Pending{Placement: issued[0], IssuedAt: now}, issued[1:]
		}
	}
	if len(issued) > 0 {
		return nil, fmt.Errorf("%q is repeated out of turn, or was not pending", issued[0].Container)
	}
	return pending, nil
}

func except(t *exceptTrial) error {
	listable := map[string]bool{}
	for _, name := range t.In.Hosts {
		if colon := strings.Index(name, ":"); colon > 0 && strings.Count(name, ":") == 1 {
			name = name[:colon]
		}
		listable[name] = true
	}
	for _, name := range t.In.Except {
		delete(listable, name)
	}
	for _, host := range t.Out.Hosts {
		t.Assert(listable[host], "%q is excepted, or is the base of no name", host)
	}
	return nil
}
