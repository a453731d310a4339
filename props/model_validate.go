package props

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// This file checks the models that an adapter has made or edited.

func (n Node) name() string  { return n.Name }
func (t Task) name() string  { return t.Name }
func (q Queue) name() string { return q.Name }

func (r Resources) validate() error { return nonNegative(slices.Collect(maps.Values(r))...) }
func (n Node) validate() error      { return errors.Join(n.Capacity.validate(), n.Used.validate()) }
func (t Task) validate() error      { return t.Request.validate() }
func (q Queue) validate() error     { return nonNegative(q.Weight, q.Demand, q.Guarantee, q.Limit) }
func (o Offer) validate() error     { return errors.Join(o.Node.validate(), o.Request.validate()) }
func (b Batch) validate() error     { return errors.Join(validateList(b.Nodes), validateList(b.Pods)) }
func (p Pool) validate() error      { return errors.Join(nonNegative(p.Capacity), validateList(p.Queues)) }
func (a Admission) validate() error {
	return errors.Join(nonNegative(a.Limit, a.Asked), nonNegative(a.Held...))
}

func (u Usage) validate() error {
	return errors.Join(u.Used.validate(), u.Total.validate(), nonNegative(u.Weight))
}

func (p Preemption) validate() error {
	return errors.Join(p.Capacity.validate(), p.Preemptor.validate(), validateList(p.Tasks))
}

func (p Pools) validate() (err error) {
	for _, pool := range p {
		err = errors.Join(err, pool.validate())
	}
	return err
}

func nonNegative(amounts ...int64) error {
	if i := slices.IndexFunc(amounts, func(a int64) bool { return a < 0 }); i >= 0 {
		return fmt.Errorf("the amount %d is negative", amounts[i])
	}
	return nil
}

type named interface{ name() string }

func validateList[T interface {
	named
	validate() error
}](items []T) error {
	taken := map[string]bool{}
	for _, item := range items {
		if taken[item.name()] {
			return fmt.Errorf("the name %q is used twice", item.name())
		}
		taken[item.name()] = true
		if err := item.validate(); err != nil {
			return err
		}
	}
	return nil
}

func indexOf[T named](items []T, name string) int {
	return slices.IndexFunc(items, func(item T) bool { return item.name() == name })
}
