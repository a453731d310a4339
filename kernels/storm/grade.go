package storm

// A grader does most of a ranking's sorting, without a comparison. It cuts the
// range of the estimates into a million equal grades, and deals the objects by
// the two digits of their grades.
//
// A grade is at least closeCall wide, so objects that are two or more grades
// apart are in their final order. Those that hold executors, usually few, all
// get grade 0, and the others start from firstGrade.
type grader struct {
	estimates   []float64 // by object; the caller fills it
	items, half []graded
	low, high   [digits]uint32 // counters
}

const (
	digitBits  = 10
	digits     = 1 << digitBits
	firstGrade = 2
	lastGrade  = digits*digits - 1

	// fewestGraded objects repay the pass over the counters.
	fewestGraded = 64
)

// A graded object has its grade in the upper half and its index in the lower.
type graded uint64

func (g graded) grade() uint32 { return uint32(g >> 32) }
func (g graded) low() uint32   { return g.grade() % digits }
func (g graded) high() uint32  { return g.grade() / digits % digits }
func (g graded) object() int   { return int(uint32(g)) }

// newGrader returns nil for too few objects.
func newGrader(n int) *grader {
	if n < fewestGraded {
		return nil
	}
	return &grader{estimates: make([]float64, n), items: make([]graded, n), half: make([]graded, n)}
}

// sort returns the objects by grade, best first, and within one in the order given.
func (g *grader) sort(objects []int, existing []int64) []graded {
	g.low, g.high = [digits]uint32{}, [digits]uint32{}
	g.assign(objects, existing)
	var low, high uint32
	for d := range digits {
		g.low[d], low = low, low+g.low[d]
		g.high[d], high = high, high+g.high[d]
	}
	items, half := g.items, g.half
	for _, item := range items {
		half[g.low[item.low()]] = item
		g.low[item.low()]++
	}
	for _, item := range half {
		items[g.high[item.high()]] = item
		g.high[item.high()]++
	}
	return items
}

// assign grades the objects and counts the digits.
func (g *grader) assign(objects []int, existing []int64) {
	estimates, items := g.estimates[:len(existing)], g.items[:len(objects)]
	least, greatest := extremes(estimates)
	perUnit := min((lastGrade-firstGrade)/(greatest-least), 1/closeCall)
	for i, object := range objects {
		item := graded(object)
		if existing[object] == 0 {
			item |= graded(firstGrade+int64((greatest-estimates[object])*perUnit)) << 32
		}
		g.low[item.low()]++
		g.high[item.high()]++
		items[i] = item
	}
}

// extremes compares plainly, which is quicker than min and max with their rules for NaN.
func extremes(xs []float64) (least, greatest float64) {
	least, greatest = xs[0], xs[0]
	for _, x := range xs {
		if x < least {
			least = x
		} else if x > greatest {
			greatest = x
		}
	}
	return least, greatest
}

// closeRun finds the next run of two or more sorted items, each within a grade
// of the one before. The run is empty if there is none.
func closeRun(items []graded, from int) (first, end int) {
	for first = from; first+1 < len(items); first++ {
		if items[first+1].grade()-items[first].grade() <= 1 {
			end = first + 2
			for end < len(items) && items[end].grade()-items[end-1].grade() <= 1 {
				end++
			}
			return first, end
		}
	}
	return 0, 0
}
