package props

import (
	"cmp"
	"strconv"

	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// This file draws the queues of a cluster.

// Usage draws a usage.
func (sh Shape) Usage(s *draw.Source) Usage {
	if typical.Wanted(s) {
		return sh.typicalUsage(s)
	}
	sh = sh.widened(s)
	resources := sh.inPlay(s)
	u := Usage{Total: sh.amounts(s, resources), Weight: 1}
	u.Used = sh.used(s, resources, u.Total)
	if sh.Weighted {
		u.Weight = weight(s)
	}
	return u
}

// weight shrinks toward 1, since 0 is a special case.
func weight(s *draw.Source) int64 {
	w := s.Int64(1, maxWeight)
	if s.Chance(0.15) {
		return 0
	}
	return w
}

// Admission draws an admission.
func (sh Shape) Admission(s *draw.Source) Admission {
	if typical.Wanted(s) {
		return sh.typicalAdmission(s)
	}
	sh = sh.widened(s)
	a := Admission{Held: draw.List(s, 0, sh.items(), func(int) int64 { return s.Int64(0, sh.top()) })}
	a.Asked = s.Int64(0, sh.top())
	held, sum := a.sums()
	a.Limit = sh.near(s, sum)
	if sh.NoOverfull && held > a.Limit {
		a.Held = a.Held[:0]
	}
	return a
}

// Pool draws a pool.
func (sh Shape) Pool(s *draw.Source) Pool {
	if typical.Wanted(s) {
		return sh.typicalPool(s)
	}
	sh = sh.narrowed(s)
	p, queue := sh.emptyPool(s)
	p.Queues = draw.List(s, 0, sh.items(), func(i int) Queue { return queue(i, weight(s)) })
	return p
}

// Pools draws a pool for each of some resources.
func (sh Shape) Pools(s *draw.Source) Pools {
	if typical.Wanted(s) {
		return sh.typicalPools(s)
	}
	sh = sh.narrowed(s)
	resources := sh.inPlay(s)
	pools, queues := Pools{}, map[string]func(int, int64) Queue{}
	for _, name := range resources {
		pools[name], queues[name] = sh.emptyPool(s)
	}
	draw.List(s, 0, sh.items(), func(i int) struct{} {
		w := weight(s)
		for _, name := range resources {
			pools[name] = Pool{pools[name].Capacity, append(pools[name].Queues, queues[name](i, w))}
		}
		return struct{}{}
	})
	return pools
}

// emptyPool draws a capacity, and returns the generator of its queues.
func (sh Shape) emptyPool(s *draw.Source) (Pool, func(number int, weight int64) Queue) {
	capacity := s.Int64(0, sh.top())
	// A pool either has a kind of bound or not, so that plain pools are common.
	demands, guarantees, limits := s.Bool() && !sh.NoDemands, s.Bool() && !sh.NoGuarantees, s.Bool() && !sh.NoLimits
	impossible, unpromised := s.Chance(0.3), capacity
	// Demands near an even part of the capacity are met one by one, over many rounds.
	usualDemand := capacity / draw.OneOf[int64](s, 1, 1, 2, 4, 8)
	bound := func(on bool, otherwise, x int64) int64 {
		if set, amount := s.Chance(0.7), sh.near(s, x); set && on {
			return amount
		}
		return otherwise
	}
	return Pool{Capacity: capacity}, func(number int, weight int64) Queue {
		q := Queue{Name: "q" + strconv.Itoa(number), Weight: weight}
		q.Demand = bound(demands, capacity, usualDemand)
		q.Guarantee = bound(guarantees, 0, unpromised)
		q.Limit = bound(limits, max(capacity, q.Guarantee), capacity)
		if !impossible {
			q.Guarantee = min(q.Guarantee, unpromised, q.Limit)
		}
		unpromised = max(unpromised-q.Guarantee, 0)
		return q
	}
}

// BusyPool draws a pool whose queues hold some or all of it. Max and MaxItems
// default to 30 and 8, so that moving one unit a round comes to rest soon.
func (sh Shape) BusyPool(s *draw.Source) Pool {
	if typical.Wanted(s) {
		return sh.typicalBusyPool(s)
	}
	sh.Max, sh.MaxItems = cmp.Or(sh.Max, 30), cmp.Or(sh.MaxItems, 8)
	p, queue := sh.emptyPool(s)
	idle, weightless := p.Capacity, s.Chance(0.1)
	p.Queues = draw.List(s, 1, sh.items(), func(i int) Queue {
		q := queue(i, weight(s))
		q.Used = min(s.Int64(0, idle), q.Demand, q.Limit)
		if idle -= q.Used; weightless {
			q.Weight = 0
		}
		return q
	})
	if fill := s.Chance(0.8); fill {
		for i, q := range p.Queues {
			more := min(idle, min(q.Demand, q.Limit)-q.Used)
			p.Queues[i].Used, idle = q.Used+more, idle-more
		}
	}
	return p
}
