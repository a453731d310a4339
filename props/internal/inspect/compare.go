package inspect

import (
	"math"
	"reflect"
	"slices"
	"time"
)

// A Likeness says which differences do not count. Nil always equals empty, and
// NaN equals NaN.
type Likeness struct {
	Tolerance    float64  // relative, for floats
	Margin       float64  // absolute, for floats
	ZeroIsAbsent bool     // a map's entry of zero equals no entry
	Ignore       []string // names of fields
}

// A Difference is the first place at which two values differ.
type Difference struct {
	Path string // such as .Nodes[2].Used["cpu"]; empty for the whole value
	A, B string
}

// Close reports whether two numbers differ by no more than a relative tolerance.
func Close(a, b, tolerance float64) bool {
	if math.IsInf(a, 0) || math.IsInf(b, 0) {
		return a == b
	}
	return math.Abs(a-b) <= tolerance*max(math.Abs(a), math.Abs(b)) || (math.IsNaN(a) && math.IsNaN(b))
}

// Diff returns nil if a and b are alike.
func (l Likeness) Diff(a, b *Value) *Difference {
	c := comparison{Likeness: l}
	return c.diff(a, b)
}

type comparison struct {
	Likeness
	begun map[[2]*Value]bool
}

func (c *comparison) diff(a, b *Value) *Difference {
	switch {
	case a.form != b.form || a.typ != b.typ:
	case a.form == pointer:
		return c.diffTargets(a.target, b.target)
	case a.form == table:
		return c.diffEntries(a, b)
	case a.form == float:
		if x, y := math.Float64frombits(a.bits), math.Float64frombits(b.bits); Close(x, y, c.Tolerance) || math.Abs(x-y) <= c.Margin {
			return nil
		}
	case a.text == b.text && (a.bits == b.bits || a.form == printed) && len(a.parts) == len(b.parts):
		return c.diffParts(a, b)
	}
	return &Difference{A: a.Brief(), B: b.Brief()}
}

func (c *comparison) diffTargets(a, b *Value) *Difference {
	if c.begun[[2]*Value{a, b}] {
		return nil
	}
	if c.begun == nil {
		c.begun = map[[2]*Value]bool{}
	}
	c.begun[[2]*Value{a, b}] = true
	return c.diff(a, b)
}

func (c *comparison) diffParts(a, b *Value) *Difference {
	for i := range a.parts {
		if a.form == record && slices.Contains(c.Ignore, a.parts[i].label) {
			continue
		}
		if d := c.diff(&a.parts[i], &b.parts[i]); d != nil {
			d.Path = a.step(i) + d.Path
			return d
		}
	}
	return nil
}

// diffEntries merges two maps' entries, which are sorted by key.
func (c *comparison) diffEntries(a, b *Value) *Difference {
	for i, j := 0, 0; i < len(a.parts) || j < len(b.parts); {
		switch {
		case j == len(b.parts) || (i < len(a.parts) && a.parts[i].label < b.parts[j].label):
			if !c.mayLack(&a.parts[i]) {
				return &Difference{Path: a.step(i), A: a.parts[i].Brief(), B: "absent"}
			}
			i++
		case i == len(a.parts) || a.parts[i].label > b.parts[j].label:
			if !c.mayLack(&b.parts[j]) {
				return &Difference{Path: b.step(j), A: "absent", B: b.parts[j].Brief()}
			}
			j++
		default:
			if d := c.diff(&a.parts[i], &b.parts[j]); d != nil {
				d.Path = a.step(i) + d.Path
				return d
			}
			i, j = i+1, j+1
		}
	}
	return nil
}

// mayLack spares the members of a set, which are zero but say something by being there.
func (c *comparison) mayLack(entry *Value) bool {
	if entry.form == table {
		return c.ZeroIsAbsent && !slices.ContainsFunc(entry.parts, func(v Value) bool { return !c.mayLack(&v) })
	}
	return c.ZeroIsAbsent && entry.isZero() && entry.typ.Size() > 0
}

// Shared returns the path of a pointer, slice or map of b that refers to memory
// of a, outside the ignored fields. Both must be snapshots of live values.
func (l Likeness) Shared(a, b *Value) (path string, found bool) {
	owned := map[uintptr]bool{}
	l.eachReference(a, func(_ string, memory uintptr) { owned[memory] = true })
	l.eachReference(b, func(at string, memory uintptr) {
		if owned[memory] && !found {
			path, found = at, true
		}
	})
	return path, found
}

func (l Likeness) eachReference(v *Value, f func(path string, memory uintptr)) {
	immutable := reflect.TypeFor[*time.Location]()
	v.visit("", map[*Value]bool{}, func(path string, v *Value) bool {
		if v.typ == immutable || slices.Contains(l.Ignore, v.label) {
			return false
		}
		if v.memory != 0 {
			f(path, v.memory)
		}
		return true
	})
}

// IsZero reports whether v is a zero value, with empty lists and maps taken as nil.
func (v *Value) IsZero() bool {
	return v.isZero() || (v.target != nil && v.target.isZero())
}
