package inspect

import (
	"fmt"
	"slices"
)

// Budget is the most fields, items, map keys and pointer targets that a snapshot
// holds. A run takes thousands of snapshots, so one of this size already costs it
// a minute.
const Budget = 100_000

// A TooLargeError is what [Take] panics with when a value is beyond the [Budget].
type TooLargeError struct {
	Path  string // the deepest field that holds most of the value, such as Pods[].log.slots; or empty
	Field string // the last name of the path
}

func (e *TooLargeError) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("the value is too large to inspect: it has more than %d fields and items. "+
			"Generate a smaller one, or name in props.Ignore the fields that do not matter", Budget)
	}
	return fmt.Sprintf("%s is too large to inspect: with it the value has more than %d fields and items. "+
		"If it does not matter, name it in props.Ignore(%q); otherwise generate a smaller one", e.Path, Budget, e.Field)
}

// tooLarge finds the culprit in a snapshot that was cut short.
func tooLarge(v *Value) *TooLargeError {
	root, weights := new(place), map[*place]float64{}
	root.each(v, func(p *place, v *Value) {
		if weights[p]++; v.form == cut {
			weights[p] += float64(v.bits)
		}
	})
	var sum func(p *place) float64
	sum = func(p *place) float64 {
		for _, child := range p.children {
			weights[p] += sum(child)
		}
		return weights[p]
	}
	half, e := sum(root)/2, new(TooLargeError)
	for p := root; !p.repeats; {
		if p.field != "" {
			e.Path, e.Field = p.path(), p.field
		}
		i := slices.IndexFunc(p.children, func(child *place) bool { return weights[child] > half })
		if i < 0 {
			break
		}
		p = p.children[i]
	}
	return e
}
