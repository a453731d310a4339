package events_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/internal/suitetest"
)

// A cache counts the cpu in use on each node and in each group.
type cache struct {
	pods         map[string]events.Pod
	used, limits map[string]int64
	seen         map[string]int // twice each name's version, and 1 more once that is deleted
}

func (c *cache) isNews(name string, version int, deleted bool) bool {
	stamp := 2 * version
	if deleted {
		stamp++
	}
	c.seen[name] = max(c.seen[name], stamp)
	return c.seen[name] == stamp
}

func (c *cache) charge(p events.Pod, sign int64) {
	if p.Active() {
		c.used[p.Node] += sign * p.Request()["cpu"]
		c.used[p.Group] += sign * p.Request()["cpu"]
	}
}

func (c *cache) setPod(p events.Pod, deleted bool) {
	if !c.isNews(p.Name, p.Version, deleted) {
		return
	}
	c.charge(c.pods[p.Name], -1)
	if delete(c.pods, p.Name); !deleted {
		c.pods[p.Name] = p
		c.charge(p, 1)
	}
}

func (c *cache) setLimit(name string, version int, limit props.Resources, deleted bool) {
	if c.isNews(name, version, deleted) {
		if c.limits[name] = limit["cpu"]; deleted {
			delete(c.limits, name)
		}
	}
}

func handlers[T any](set func(c *cache, object T, deleted bool)) events.Handlers[*cache, T] {
	return events.Handlers[*cache, T]{
		Add:    func(c *cache, o T) { set(c, o, false) },
		Update: func(c *cache, _, o T) { set(c, o, false) },
		Delete: func(c *cache, o T, _ bool) { set(c, o, true) },
	}
}

type suite = events.Cache[*cache]

func rightCache() suite {
	return suite{
		New: func() *cache {
			return &cache{map[string]events.Pod{}, map[string]int64{}, map[string]int64{}, map[string]int{}}
		},
		Pods:   handlers((*cache).setPod),
		Nodes:  handlers(func(c *cache, n events.Node, deleted bool) { c.setLimit(n.Name, n.Version, n.Capacity, deleted) }),
		Groups: handlers(func(c *cache, g events.Group, deleted bool) { c.setLimit(g.Name, g.Version, g.Limit, deleted) }),
		View:   func(c *cache) any { return [2]map[string]int64{c.used, c.limits} },
		Invariant: func(c *cache, objects events.Objects) error {
			if len(c.pods) != len(objects.Pods) {
				return fmt.Errorf("it has %d pods", len(c.pods))
			}
			return nil
		},
	}
}

func TestRightCachePasses(t *testing.T) {
	suitetest.Passes(t, rightCache(), events.CacheRepeats, events.CacheLate, events.CacheMoves, events.CacheStale)
}

// trusting keeps no record of pods, and is right on all that an informer sends.
func trusting(s *suite) {
	s.Invariant, s.Pods = nil, events.Handlers[*cache, events.Pod]{
		Add:    func(c *cache, p events.Pod) { c.charge(p, 1) },
		Delete: func(c *cache, p events.Pod, _ bool) { c.charge(p, -1) },
	}
}

// skipping passes over the updates in which it sees no change.
func skipping(same func(old, p events.Pod) bool) func(*suite) {
	return func(s *suite) {
		s.Pods.Update = func(c *cache, old, p events.Pod) {
			if !same(old, p) {
				c.setPod(p, false)
			}
		}
	}
}

func sameButNode(old, p events.Pod) bool {
	return old.UID == p.UID && old.Active() == p.Active() && old.Request()["cpu"] == p.Request()["cpu"]
}

func sameButRequest(old, p events.Pod) bool { return old.UID == p.UID && old.Active() == p.Active() }

func spoiled(spoil func(*suite)) suite {
	s := rightCache()
	spoil(&s)
	return s
}

func TestDefaultLawsAskOnlyWhatAnInformerNeeds(t *testing.T) {
	suitetest.Passes(t, spoiled(trusting))
	suitetest.Passes(t, spoiled(skipping(sameButNode)))
	s := spoiled(skipping(func(old, p events.Pod) bool { return old.Active() == p.Active() }))
	s.NoResize, s.NoReplace = true, true
	suitetest.Passes(t, s)
}

func TestEachLawCanFail(t *testing.T) {
	suitetest.Catches(t, events.CacheRepeats, spoiled(trusting), "with each event sent twice, after input[0], add p0")
	suitetest.Catches(t, events.CacheLate, spoiled(trusting), "comes again")
	suitetest.Catches(t, events.CacheStale, spoiled(trusting), "one update behind")
	suitetest.Catches(t, events.CacheMoves, spoiled(skipping(sameButNode)), "one UID")
	suitetest.Catches(t, events.CacheInvariant, spoiled(func(s *suite) { s.Pods.Add = func(*cache, events.Pod) {} }), "it has 0 pods")
	suitetest.Catches(t, events.CacheInvariant, spoiled(func(s *suite) {
		s.Invariant = func(*cache, events.Objects) error { return errors.New("never") }
	}), "never")
}

func TestHistoriesHoldWhatBreaksCaches(t *testing.T) {
	for name, spoil := range map[string]func(*suite){
		"a resize":      skipping(sameButRequest),
		"a replacement": skipping(func(old, p events.Pod) bool { return old.UID != p.UID }),
		"a pod's end":   skipping(func(old, p events.Pod) bool { return old.UID == p.UID && p.Phase == events.Succeeded }),
		"a pod before its node": func(s *suite) {
			add := s.Nodes.Add
			s.Nodes.Add = func(c *cache, n events.Node) { add(c, n); delete(c.used, n.Name) }
		},
		"a resync": func(s *suite) {
			s.Pods.Update = func(c *cache, old, p events.Pod) {
				if c.setPod(p, false); old.Version == p.Version {
					c.charge(p, 1)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) { suitetest.Catches(t, events.CacheRebuilt, spoiled(spoil), "should be") })
	}
}

func TestBadSuitesAreRefused(t *testing.T) {
	suitetest.Refuses(t, suite{}, "New is not set")
	suitetest.Refuses(t, suite{New: rightCache().New}, "Pods, Nodes or Groups")
	suitetest.Refuses(t, spoiled(func(s *suite) { s.Nodes.Delete = nil }), "Nodes needs both")
}
