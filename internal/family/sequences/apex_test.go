package sequences

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

const (
	hosts      = 5
	containers = 7

	// hostStride spreads the hosts over the cluster's blocks, the last past the bit sets of the peers.
	hostStride = 300
)

// An apexPair is a pending list and the case that describes all calls made on it so
// far, which the reference answers afresh after each. Ids are indices in decimal.
type apexPair struct {
	cluster *apex.Cluster
	placer  *apex.Placer
	pending *apex.PendingList
	in      apexref.ReissueIn
	want    []apex.Request // the reference's pending list
}

func newApexPair(seed uint64) *apexPair {
	p := &apexPair{cluster: new(apex.Cluster), placer: new(apex.Placer)}
	p.pending = must(apex.NewPendingList(p.placer))
	if err := p.load(seed); err != nil {
		panic(err)
	}
	return p
}

// load starts again with other reports and another plan.
func (p *apexPair) load(seed uint64) error {
	r := rand.New(rand.NewPCG(seed, 0))
	p.in, p.want = apexref.ReissueIn{}, nil
	m := &p.in.Model
	for host := range hosts {
		m.Nodes = append(m.Nodes, apexref.Node{Host: strconv.Itoa(host * hostStride), Capacity: apexref.Resources{Memory: 1 + r.Int64N(6)}})
	}
	for i, groups := range [containers][]string{{"g"}, {"g", "k"}, {"k"}, {"alone"}} {
		m.Containers = append(m.Containers, apexref.Container{ID: strconv.Itoa(i), Need: apexref.Resources{Memory: r.Int64N(3)}, Groups: groups})
	}
	id := func(from int) string { return strconv.Itoa(from + r.IntN(containers-from)) }
	m.Strict = [][]string{{id(0), id(3), id(3)}, {id(0), id(3)}} // 0, 1 and 2 are one cohort
	m.Preferred = [][]string{{id(0), id(0), id(0), id(0), id(0)}}[:r.IntN(2)]
	group, requested := []string{"g", "k", "unused"}[r.IntN(3)], r.IntN(hosts)*hostStride
	m.Requested = map[string]string{group: strconv.Itoa(requested)}

	clusterErr := p.cluster.Load(hosts*hostStride-r.IntN(hostStride), func(host int) (running bool, capacity, used apex.Resources, err error) {
		return host%hostStride == 0, apex.Resources(m.Nodes[host/hostStride].Capacity), used, nil
	})
	lists := slices.Concat(m.Preferred, m.Strict)
	return errors.Join(clusterErr, p.placer.Load(p.cluster, map[string]int{group: requested},
		containers, func(i int) (string, apex.Resources, int, []string, error) {
			return m.Containers[i].ID, apex.Resources(m.Containers[i].Need), 10 + i, m.Containers[i].Groups, nil
		},
		len(lists), func(i int) (apex.Peers, error) { return apex.Peers{IDs: lists[i], Strict: i >= len(m.Preferred)}, nil }))
}

// report tells the cluster, and returns the same report for the reference. A
// host without memory is lost.
func (p *apexPair) report(host int, memory int64) (apexref.Node, error) {
	node := apexref.Node{Host: strconv.Itoa(host * hostStride), Capacity: apexref.Resources{Memory: memory}}
	if memory == 0 {
		node.State = ptr.To("lost")
	}
	return node, p.cluster.Report(host*hostStride, apex.Report{Running: memory != 0, Capacity: apex.Resources(node.Capacity)})
}

type apexCall struct {
	Method       string
	Index        int // of a container, or of a host
	Time, Memory int64
}

// do makes a call on both versions and returns how they disagree, if they do.
func (p *apexPair) do(c apexCall) error {
	var (
		step     apexref.ReissueStep
		issued   apex.Request
		reissues []apex.Reissue
		got      error
	)
	switch id := strconv.Itoa(c.Index); c.Method {
	case "Issue":
		step.Place, step.At = &id, &c.Time
		issued, got = p.pending.Issue(c.Index, c.Time)
	case "Grant":
		step.Granted, got = &id, p.pending.Grant(c.Index)
	case "Tick":
		step.Tick = &c.Time
		reissues, got = p.pending.AppendReissues(nil, c.Time)
	case "Report":
		step.Report = new(apexref.Node)
		*step.Report, got = p.report(c.Index%hosts, c.Memory)
	case "Load":
		return errors.Join(p.load(uint64(c.Time)), p.compareLists())
	case "Reset":
		p.reset()
		return p.compareLists()
	}
	before := p.want
	out, want := p.advance(step)
	switch {
	case !errors.Is(want, got):
		return fmt.Errorf("error %w, want %w", got, want)
	case got == nil && step.Tick != nil:
		got = same(reissues, p.reissues(before, out.Ticks[len(out.Ticks)-1], c.Time))
	case got == nil && step.Place != nil && issued.Kind != apex.Unplaceable:
		got = same(issued, requestOf(p.want, c.Index))
	default:
		got = nil
	}
	return errors.Join(got, p.compareLists())
}

// advance asks the reference about one more step. It keeps no step that is
// refused, so the fast version must have been left as it was.
func (p *apexPair) advance(step apexref.ReissueStep) (apexref.ReissueOut, error) {
	in := p.in
	in.Steps = append(slices.Clip(in.Steps), step)
	out, err := apexref.Reissue(in)
	if err == nil {
		p.in, p.want = in, nil
		for _, pending := range out.Pending {
			p.want = append(p.want, p.request(pending.Placement, pending.IssuedAt))
		}
	}
	return out, err
}

// reset forgets all but the reports.
func (p *apexPair) reset() {
	p.pending.Reset()
	p.placer.Reset()
	p.in.Steps = slices.DeleteFunc(p.in.Steps, func(s apexref.ReissueStep) bool { return s.Report == nil })
	p.want = nil
}

func (p *apexPair) request(placement apexref.Placement, at int64) apex.Request {
	i := must(strconv.Atoi(placement.Container))
	r := apex.Request{Container: i, Need: apex.Resources(p.in.Containers[i].Need), Priority: 10 + i, IssuedAt: at}
	r.Kind, r.Host = apex.AnyHost, -1
	if placement.Kind == apexref.OnHost {
		r.Kind, r.Host = apex.OnHost, must(strconv.Atoi(*placement.Host))
	}
	return r
}

func (p *apexPair) reissues(before []apex.Request, issued []apexref.Placement, now int64) (list []apex.Reissue) {
	for _, placement := range issued {
		r := p.request(placement, now)
		list = append(list, apex.Reissue{Withdrawn: requestOf(before, r.Container), Issued: r})
	}
	return list
}

func requestOf(list []apex.Request, container int) apex.Request {
	for _, r := range list {
		if r.Container == container {
			return r
		}
	}
	return apex.Request{}
}

func (p *apexPair) compareLists() error { return same(p.pending.AppendRequests(nil), p.want) }

func TestApexPendingList(t *testing.T) {
	calls := []string{"Issue", "Issue", "Issue", "Grant", "Tick", "Tick", "Report", "Report"}
	follow(t, "PendingList", fields{
		"Method": gen.OneGenOf(methods("Reset", calls...), methods("Load", calls...)),
		"Index":  gen.IntRange(0, containers), // the last is unknown
		"Time":   gen.OneGenOf(gen.Int64Range(0, 200), gen.OneConstOf(int64(0), int64(apex.Timeout), int64(apex.Timeout+1), int64(-1), int64(1<<31))),
		"Memory": gen.Int64Range(-1, 6),
	}, func(seed int) func(apexCall) error { return newApexPair(uint64(seed)).do })
}
