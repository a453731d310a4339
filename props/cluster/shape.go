package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// A Feature is something that a scheduler may know about. Join several with |.
type Feature uint32

// The features. One that builds on another, as the comments say, turns that on too.
const (
	Queues        Feature = 1 << iota // jobs are in queues
	Nesting                           // Queues have parents, up to three levels
	Weights                           // Queues have weights from 0 to 1000
	Guarantees                        // Queues have guarantees
	Limits                            // Queues have limits
	Borrowing                         // Nesting and Guarantees, with borrowing and lending limits; a queue at the top borrows nothing
	Gangs                             // jobs have a minimum of pods
	Gates                             // some waiting pods are gated
	Terminating                       // some running pods are on their way out
	Selectors                         // jobs select nodes by the labels "pool" and "zone"
	Spread                            // jobs spread over the label "zone", which may be absent or empty
	Devices                           // nodes have devices, which containers need
	SharedDevices                     // Devices, of which a container may take a part
	WholeDevices                      // Devices, which a container may have to itself; it comes with them, unless turned off
	AllDevices                        // Devices, of which a container may ask for [All]
	Overfull                          // a node or queue may use more than it has, guarantees may exceed the cluster, and devices get lost
	Cordons                           // some nodes are unschedulable
)

// buildsOn lists each feature before those that it builds on.
var buildsOn = []struct{ features, base Feature }{
	{Borrowing, Nesting | Guarantees},
	{Nesting | Weights | Guarantees | Limits, Queues},
	{SharedDevices | WholeDevices | AllDevices, Devices},
}

func (f Feature) has(features Feature) bool { return f&features == features }

// A Shape says which clusters to generate; the zero Shape is a good start. The
// generators lean toward exact fits and near misses, settings that are unset or
// 0, queues that tie, and nodes that are exactly full.
//
// The laws judge a function on all that is generated, so turn on just what the
// function knows about.
type Shape struct {
	// With turns features on, beyond those that the suite starts with. Without
	// turns them off, along with all that build on them.
	With, Without Feature

	// Resources are the names in use. The default is cpu, memory and gpu. A
	// case may use only some of them.
	Resources []string

	// Max bounds each request, and each amount that is not made from a sum of
	// requests. The default is 2³⁶, and the most is 2⁴⁴.
	Max int64

	// MaxNodes, MaxQueues, MaxJobs and MaxPods, which is for each job, default
	// to 4, 7, 6 and 4. The most is 32.
	MaxNodes, MaxQueues, MaxJobs, MaxPods int
}

// Cluster draws a cluster in which some pods run and some wait. It starts with no features.
func (sh Shape) Cluster(s *draw.Source) Cluster { return sh.draw(s, placing) }

// Tree draws a busy cluster with a tree of queues. It starts with [Nesting],
// [Weights], [Guarantees] and [Limits].
func (sh Shape) Tree(s *draw.Source) Cluster { return sh.draw(s, dividing) }

// A scenario is what a suite needs of its clusters.
type scenario int

const (
	placing    scenario = iota
	dividing            // most pods run
	admitting           // one job waits, and one node has room for everything
	preempting          // one job waits, and most nodes are full
	cycling             // most jobs wait, and they have durations
	sharing             // one empty node, and jobs with more like pods than fit
)

func (sc scenario) onePending() bool { return sc == admitting || sc == preempting }

func (sh Shape) features(sc scenario) Feature {
	on := sh.With
	switch sc {
	case dividing:
		on |= Nesting | Weights | Guarantees | Limits
	case admitting:
		on |= Nesting | Limits
	case sharing:
		on &= Queues
	}
	for _, b := range buildsOn {
		if on&b.features != 0 {
			on |= b.base
		}
	}
	if on.has(Devices) {
		on |= WholeDevices
	}
	on &^= sh.Without
	if on&(WholeDevices|SharedDevices) == 0 {
		on &^= Devices
	}
	for _, b := range slices.Backward(buildsOn) {
		if !on.has(b.base) {
			on &^= b.features
		}
	}
	return on
}

func (sh Shape) validate() error {
	counts := []int{sh.MaxNodes, sh.MaxQueues, sh.MaxJobs, sh.MaxPods}
	if slices.Min(counts) < 0 || slices.Max(counts) > 32 {
		return fmt.Errorf("the Shape's MaxNodes, MaxQueues, MaxJobs and MaxPods are %v; want 0 to 32", counts)
	}
	if sh.Max < 0 || sh.Max > 1<<44 {
		return fmt.Errorf("the Shape's Max is %d; want 0 to 2^44", sh.Max)
	}
	for i, name := range sh.Resources {
		if slices.Contains(sh.Resources[:i], name) {
			return fmt.Errorf("the Shape lists the resource %q twice", name)
		}
	}
	return nil
}

// A generator draws one cluster.
type generator struct {
	*draw.Source
	leaning
	shape     Shape
	scenario  scenario
	on        Feature
	max       int64
	resources []string
	cluster   Cluster
}

func (sh Shape) draw(s *draw.Source, sc scenario) Cluster {
	if err := sh.validate(); err != nil {
		panic(err)
	}
	if typical.Wanted(s) {
		return sh.typical(s, sc)
	}
	g := generator{Source: s, shape: sh, scenario: sc, on: sh.features(sc), max: cmp.Or(sh.Max, 1<<36)}
	g.drawResources()
	g.lean()
	if sc == sharing {
		return g.pool()
	}
	// Capacities and quotas are drawn first, but get their values last, from what the pods use.
	capacities, quotas := g.drawNodes(), g.drawQueues()
	g.drawJobs()
	g.setCapacities(capacities)
	g.setQuotas(quotas)
	return g.cluster
}

// drawResources picks those of one case. Exact fits are rare in many at once.
func (g *generator) drawResources() {
	unused := slices.Clone(g.shape.Resources)
	if len(unused) == 0 {
		unused = []string{"cpu", "memory", "gpu"}
	}
	g.resources = draw.List(g.Source, 1, len(unused), func(int) string {
		name := draw.OneOf(g.Source, unused...)
		unused = without(unused, name)
		return name
	})
}

// A leaning is drawn once for each case. Some faults need several unlikely things
// at once, and independent draws would seldom give them.
type leaning struct {
	muted   Feature  // on, but left out, for any of many would keep a job from starting
	bushy   bool     // many queues and jobs, under two parents
	roomy   bool     // nodes have room for all, so that something else decides
	oneNode bool     // pods compete for the same devices
	earnest bool     // every pod requests something
	scarce  bool     // two queues compete, with many small pods, for less than they want
	zones   []string // those in use
}

func (g *generator) lean() {
	mutable := g.on & (Gates | Terminating | Selectors | Spread | Devices | Overfull | Cordons)
	for f := Feature(1); f <= mutable; f <<= 1 {
		if mutable.has(f) && mutable != f && g.Chance(0.3) {
			g.muted |= f
		}
	}
	// Schedulers differ on whether a cordoned node makes its zone a domain.
	if g.scenario == admitting || (g.on &^ g.muted).has(Spread) {
		g.muted |= Cordons
	}
	g.bushy, g.oneNode, g.earnest = g.sometimes(Queues, 0.5), g.sometimes(Devices, 0.5), g.Chance(0.5)
	g.roomy = g.on&(Selectors|Spread|Devices|Limits) != 0 && g.scenario != dividing && g.Chance(0.5)
	if g.scenario == preempting || g.scenario == cycling {
		if g.scarce = g.sometimes(Guarantees, 0.4); g.scarce {
			g.max, g.bushy, g.earnest, g.roomy = min(g.max, 4), true, true, false
		}
	}
	g.zones = []string{"a", "b", "c", ""}
	if g.on&(Selectors|Spread) != 0 {
		g.zones = draw.OneOf(g.Source, g.zones, []string{"a", "b"}, []string{"a", ""})
	}
}

// list calls add for each item of a list, which a bushy case goes on with so many
// times. A higher least length would keep the list from shrinking.
func (g *generator) list(least, most, again int, add func(i int)) {
	n, chance := 0, 0.0
	if g.bushy {
		chance = 1
	}
	for round := 0; round == 0 || (round <= again && g.Chance(chance)); round++ {
		draw.List(g.Source, max(least-n, 0), most-n, func(int) struct{} {
			add(n)
			n++
			return struct{}{}
		})
	}
}

// sometimes is a chance that is only taken if the feature is on.
func (g *generator) sometimes(f Feature, p float64) bool {
	return g.on.has(f) && g.Chance(p) && !g.muted.has(f)
}

// A level is an amount that is drawn before the usage that it lies near.
type level struct {
	way    int
	amount int64
}

func (g *generator) levels() map[string]level {
	return draw.Map(g.Source, g.resources, func(string) level { return level{g.Index(9), g.Int64(0, g.max)} })
}

// at gives the amount, for what is used and what one pod and one job ask for.
func (l level) at(used, pod, job int64) int64 {
	return max(0, [...]int64{
		l.amount, used + l.amount, used, used - l.amount, 2 * used,
		used + pod, used + pod - 1, used + job, used + job - 1,
	}[l.way])
}

// levelsAt gives the amounts near a usage, and near what the first waiting job would add.
func (g *generator) levelsAt(levels map[string]level, used map[string]int64) map[string]int64 {
	if len(levels) == 0 {
		return nil
	}
	job, pod := g.cluster.Pending(), Pod{}
	if ready := job.Ready(); len(ready) > 0 {
		pod = ready[0]
	}
	amounts, asked := map[string]int64{}, job.Request()
	for resource, l := range levels {
		amounts[resource] = l.at(used[resource], pod.Request[resource], asked[resource])
	}
	return amounts
}

// orNil keeps what is empty out of a report.
func orNil[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return items
}
