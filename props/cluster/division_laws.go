package cluster

import (
	"errors"
	"fmt"
	"math"
	"strconv"
)

// A split is how one resource of one parent was divided among its children.
type split struct {
	parent, resource string
	whole            float64 // the parent's part
	guaranteed       float64 // to the children together
	slack            float64
	children         []portion
}

// A portion is a child's part, and what bounds it.
type portion struct {
	Queue
	part      float64
	guarantee float64 // its own or its children's
	ceiling   float64
	unlent    float64
	wants     float64 // what it can put to use, under its limits and those below it
	most      float64 // its demand, or the guarantees in it where they are more
}

func (c Cluster) portion(q Queue, resource string) portion {
	children := c.Children(q.Name)
	p := portion{
		Queue: q, guarantee: float64(c.guarantee(q, resource)),
		ceiling: float64(c.ceiling(q, resource)), unlent: float64(c.unlent(q, resource, false)),
	}
	if len(children) == 0 {
		p.most = float64(c.Demand(q.Name)[resource])
		p.wants = p.most
	}
	for _, child := range children {
		below := c.portion(child, resource)
		p.wants, p.most = p.wants+below.wants, p.most+below.most
	}
	if p.wants, p.most = min(p.wants, p.ceiling), max(p.most, p.guarantee); q.Weight == 0 {
		p.wants = min(p.wants, float64(q.Guarantee[resource]))
	}
	return p
}

func amount(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (s split) gets(p portion) string { return p.Name + " gets " + amount(p.part) + " " + s.resource }

func (s split) possible() bool { return s.guaranteed <= s.whole }

func (s split) margin() float64 { return s.slack * float64(len(s.children)) }

func (s split) wantsMore(p portion) bool { return p.Weight > 0 && p.part < p.wants-s.slack }

func (s split) withinParent() error {
	var sum float64
	for _, p := range s.children {
		sum += p.part
	}
	if s.possible() && sum > s.whole+s.margin() {
		return fmt.Errorf("%s has %s %s, and the queues below it get %s", s.parent, amount(s.whole), s.resource, amount(sum))
	}
	return exercisedIf(s.possible())
}

func (s split) withinBounds() error {
	return each(s.children, func(p portion) error {
		switch own := float64(p.Guarantee[s.resource]); {
		case !(p.part >= -s.slack) || math.IsInf(p.part, 0):
			return errors.New(s.gets(p))
		case p.part > max(p.ceiling, p.guarantee)+s.slack:
			return fmt.Errorf("%s, over its limit of %s", s.gets(p), amount(p.ceiling))
		case s.possible() && p.part < min(own, p.wants)-s.slack:
			return fmt.Errorf("%s, though it wants %s and is guaranteed %s", s.gets(p), amount(p.wants), amount(own))
		}
		return nil
	})
}

func (s split) withinDemand() error {
	return each(s.children, func(p portion) error {
		if p.part > p.most+s.slack {
			return fmt.Errorf("%s, but its demand and guarantee call for only %s", s.gets(p), amount(p.most))
		}
		return nil
	})
}

func (s split) noWaste() error {
	left := s.whole
	for _, p := range s.children {
		left -= max(p.part, p.unlent)
	}
	return each(filter(s.children, s.wantsMore), func(p portion) error {
		if s.possible() && left > s.margin() {
			return fmt.Errorf("%s has %s left over, while %s and wants more", s.parent, amount(left), s.gets(p))
		}
		return exercisedIf(s.possible())
	})
}

// fair accepts both readings of a guarantee: as a floor under a queue's weighted
// part, and as a base to which that part is added.
func (s split) fair() error {
	// Whole parts may be rounded once in each round, and a round settles at least one queue.
	rounding := s.slack
	if every(s.children, func(p portion) bool { return p.part == math.Trunc(p.part) }) {
		rounding += float64(len(s.children))
	}
	return each(filter(s.children, s.wantsMore), func(poor portion) error {
		return each(s.children, func(rich portion) error {
			ahead := func(poorBase, richBase float64) bool {
				return (rich.part-richBase-rounding)*float64(poor.Weight) > (poor.part-poorBase+rounding)*float64(rich.Weight)
			}
			if s.possible() && rich.part > rich.guarantee+rounding && ahead(0, 0) && ahead(poor.guarantee, rich.guarantee) {
				return fmt.Errorf("%s with weight %d, while %s with weight %d and wants more", s.gets(rich), rich.Weight, s.gets(poor), poor.Weight)
			}
			return exercisedIf(s.possible() && rich.Name != poor.Name)
		})
	})
}

func (s split) equal() error {
	return each(s.children, func(a portion) error {
		return each(s.children, func(b portion) error {
			like := a.Name != b.Name && s.possible() && a.Weight == b.Weight && a.guarantee == b.guarantee && s.wantsMore(b)
			if like && a.part > b.part+1+s.slack {
				return fmt.Errorf("%s, but %s and wants more", s.gets(a), s.gets(b))
			}
			return exercisedIf(like)
		})
	})
}
