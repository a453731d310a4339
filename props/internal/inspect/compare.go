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
	d := c.diff("", a, b)
	if d != nil {
		d.Path = c.trail.String()
	}
	return d
}

type comparison struct {
	Likeness
	alike map[*Value]*Value // a union-find forest of the parts that are taken to be alike
	trail trail
}

func (c *comparison) diff(name string, a, b *Value) *Difference {
	switch {
	case (a.form == none) != (b.form == none) && c.isVacant(name, a) && c.isVacant(name, b):
		return nil
	case a.form != b.form || a.typ != b.typ:
	case a.form == float:
		if a.bits == b.bits || c.near(name, math.Float64frombits(a.bits), math.Float64frombits(b.bits)) {
			return nil
		}
	case a.form < record:
		if a.text == b.text && (a.bits == b.bits || a.form >= printed) {
			return nil
		}
	case c.begun(a, b):
		return nil
	case a.form == table:
		return c.diffEntries(a, b)
	case len(a.parts) == len(b.parts):
		return c.diffParts(name, a, b)
	}
	return contrast(a, b)
}

// begun reports whether the parts of a and b have been compared, or are being.
// Joining them in sets, as in Hopcroft and Karp's test of automata, keeps the work
// linear even for cycles of different lengths. Trees need none of it.
func (c *comparison) begun(a, b *Value) bool {
	if c.alike == nil && (a.isShared() || b.isShared()) {
		c.alike = map[*Value]*Value{}
	}
	if c.alike == nil || a.form == record || len(a.parts) == 0 || len(b.parts) == 0 {
		return false
	}
	x, y := c.leader(&a.parts[0]), c.leader(&b.parts[0])
	if x != y {
		c.alike[x] = y
	}
	return x == y
}

func (c *comparison) leader(v *Value) *Value {
	next, ok := c.alike[v]
	if !ok {
		return v
	}
	next = c.leader(next)
	c.alike[v] = next
	return next
}

func (c *comparison) diffParts(name string, a, b *Value) *Difference {
	for i := range a.parts {
		if c.ignores(a, i) {
			continue
		}
		if d := c.diff(a.nameOf(i, name), &a.parts[i], &b.parts[i]); d != nil {
			c.trail.add(a, i)
			return d
		}
	}
	return nil
}

// diffEntries merges two maps' entries, which are sorted by key.
func (c *comparison) diffEntries(a, b *Value) *Difference {
	aKeys, bKeys := a.keys(), b.keys()
	for i, j := 0, 0; i < len(aKeys) || j < len(bKeys); {
		switch {
		case j == len(bKeys) || (i < len(aKeys) && aKeys[i].text < bKeys[j].text):
			if !c.mayLack(a, i) {
				c.trail.add(a, i)
				return &Difference{A: a.parts[i].Brief(), B: "absent"}
			}
			i++
		case i == len(aKeys) || aKeys[i].text > bKeys[j].text:
			if !c.mayLack(b, j) {
				c.trail.add(b, j)
				return &Difference{A: "absent", B: b.parts[j].Brief()}
			}
			j++
		default:
			if d := c.diff(aKeys[i].text, &a.parts[i], &b.parts[j]); d != nil {
				c.trail.add(a, i)
				return d
			}
			i, j = i+1, j+1
		}
	}
	return nil
}

// contrast prints two unlike values so that they do not read the same.
func contrast(a, b *Value) *Difference {
	switch {
	case a.typ != b.typ:
		return &Difference{A: a.briefWithType(), B: b.briefWithType()}
	case a.form == text && max(len(a.text), len(b.text)) > longestString:
		same := 0
		for same < min(len(a.text), len(b.text)) && a.text[same] == b.text[same] {
			same++
		}
		if from := same - longestString/2; from > 0 {
			return &Difference{A: "..." + quote(a.text[from:]), B: "..." + quote(b.text[from:])}
		}
	}
	return &Difference{A: a.Brief(), B: b.Brief()}
}

// mayLack spares the members of a set, which are zero but say something by being there.
func (c *comparison) mayLack(m *Value, entry int) bool {
	return m.parts[entry].typ.Size() > 0 && c.isVacant(m.keys()[entry].text, &m.parts[entry])
}

// isVacant reports whether v holds only zeros, and so counts as absent.
func (c *comparison) isVacant(name string, v *Value) bool {
	return c.ZeroIsAbsent && !c.holds(name, v, func(name string, v *Value) bool {
		switch v.form {
		case float:
			return !c.near(name, math.Float64frombits(v.bits), 0)
		case table:
			return len(v.parts) > 0 && v.typ.Item.Size() == 0
		case record, list, pointer:
			return false
		}
		return !v.isZero()
	})
}

func (l Likeness) near(name string, x, y float64) bool {
	return Close(x, y, l.Tolerance) || math.Abs(x-y) <= max(l.Margin, l.Tolerance*l.Peaks[name])
}
