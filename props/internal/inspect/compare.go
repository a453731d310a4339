package inspect

import (
	"math"
)

// A Likeness says which differences do not count. Nil always equals empty, and
// NaN equals NaN.
type Likeness struct {
	Tolerance    float64  // relative, for floats
	Margin       float64  // absolute, for floats
	Peaks        Peaks    // if set, the tolerance is also relative to these
	ZeroIsAbsent bool     // what holds only zeros equals nil, or no entry in a map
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
	return c.diff("", a, b)
}

type comparison struct {
	Likeness
	begun map[[2]*Value]bool
}

func (c *comparison) diff(name string, a, b *Value) *Difference {
	switch {
	case (a.form == none) != (b.form == none) && c.isVacant(name, a) && c.isVacant(name, b):
		return nil
	case a.form != b.form || a.typ != b.typ:
	case a.form == pointer:
		return c.diffTargets(name, a.target, b.target)
	case a.form == table:
		return c.diffEntries(a, b)
	case a.form == float:
		if c.near(name, math.Float64frombits(a.bits), math.Float64frombits(b.bits)) {
			return nil
		}
	case a.text == b.text && (a.bits == b.bits || a.form == printed) && len(a.parts) == len(b.parts):
		return c.diffParts(a, b)
	}
	return &Difference{A: a.Brief(), B: b.Brief()}
}

func (c *comparison) diffTargets(name string, a, b *Value) *Difference {
	if c.begun[[2]*Value{a, b}] {
		return nil
	}
	if c.begun == nil {
		c.begun = map[[2]*Value]bool{}
	}
	c.begun[[2]*Value{a, b}] = true
	return c.diff(name, a, b)
}

func (c *comparison) diffParts(a, b *Value) *Difference {
	for i := range a.parts {
		if c.ignores(a, i) {
			continue
		}
		if d := c.diff(a.nameOf(i), &a.parts[i], &b.parts[i]); d != nil {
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
			if d := c.diff(a.nameOf(i), &a.parts[i], &b.parts[j]); d != nil {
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
	return entry.typ.Size() > 0 && c.isVacant(entry.label, entry)
}

// isVacant reports whether v holds only zeros, and so counts as absent.
func (c *comparison) isVacant(name string, v *Value) bool {
	return c.ZeroIsAbsent && !c.holds(name, v, func(name string, v *Value) bool {
		switch v.form {
		case float:
			return !c.near(name, math.Float64frombits(v.bits), 0)
		case table:
			return len(v.parts) > 0 && v.typ.Elem().Size() == 0
		case record, list, pointer:
			return false
		}
		return !v.isZero()
	})
}

func (l Likeness) near(name string, x, y float64) bool {
	return Close(x, y, l.Tolerance) || math.Abs(x-y) <= max(l.Margin, l.Tolerance*l.Peaks[name])
}
