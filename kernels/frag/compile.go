package frag

import "slices"

const (
	// maxCompiled is the longest list for which any order of summing is known to
	// stay within the tolerance: n terms err by at most (n+7)·2⁻⁵³ of their total.
	maxCompiled = 4000

	maxCells = 1 << 22 // of 12 bytes each
)

// compile returns the grid of a list, or nil if it cannot have one.
func compile(list plainList) *grid {
	if len(list) > maxCompiled {
		return nil
	}
	g := &grid{floors: []int64{-1}}
	demands := []int{0}
	for i := range list {
		p := &list[i].Pod
		if p.split() {
			return nil
		}
		g.weight += list[i].Freq
		g.floors = append(g.floors, p.cpu)
		demands = append(demands, p.demand())
	}
	slices.Sort(g.floors)
	slices.Sort(demands)
	g.floors, demands = slices.Compact(g.floors), slices.Compact(demands)
	g.levels, g.margin = len(demands), marginFor(g.weight)

	kinds := g.nameKinds(list)
	if kinds > maxCells/(len(g.floors)*g.levels) {
		return nil
	}
	fillLevels(g.partLevel[:], demands, 1)
	fillLevels(g.idleLevel[:], demands, Whole)
	g.tally(list, demands, kinds)
	g.accumulate()
	g.vector = g.forVectors()
	return g
}

// nameKinds numbers the models that the GPU pods name, and returns how many
// kinds of model the list tells apart.
func (g *grid) nameKinds(list plainList) int {
	for i := range list {
		p := &list[i].Pod
		if p.count == 0 || p.models == "" {
			continue
		}
		if g.kinds == nil {
			g.kinds = map[model]int{}
		}
		for _, name := range p.names {
			if _, known := g.kinds[name]; !known {
				g.kinds[name] = firstNamedKind + len(g.kinds)
			}
		}
	}
	if g.kinds == nil {
		return 1
	}
	return firstNamedKind + len(g.kinds)
}

// fillLevels sets levels[i] to the index of the last demand within i units.
func fillLevels(levels []int32, demands []int, unit int) {
	level := 0
	for i := range levels {
		for level+1 < len(demands) && demands[level+1] <= i*unit {
			level++
		}
		levels[i] = int32(level)
	}
}

// tally adds each entry's frequency to the cell of its own request.
func (g *grid) tally(list plainList, demands []int, kinds int) {
	g.reach = make([]float64, kinds*len(g.floors)*g.levels)
	g.cpuOnly = make([]float64, len(g.floors))
	g.barred = make([]float64, kinds)
	accepted := make([]bool, kinds)
	for i := range list {
		p, freq := &list[i].Pod, list[i].Freq
		rank := g.rank(p.cpu)
		if p.count == 0 {
			g.cpuOnly[rank] += freq
			continue
		}
		level, _ := slices.BinarySearch(demands, p.demand())
		g.markAccepted(accepted, p)
		for kind, ok := range accepted {
			if ok {
				g.row(site{int32(kind), rank})[level] += freq
			} else {
				g.barred[kind] += freq
			}
		}
	}
}

// markAccepted sets, for each kind of model, whether p accepts it.
func (g *grid) markAccepted(accepted []bool, p *Pod) {
	for kind := range accepted {
		accepted[kind] = len(p.names) == 0
	}
	accepted[kindNone] = p.models == ""
	for _, name := range p.names {
		accepted[g.kinds[name]] = true
	}
}

// accumulate turns the tallies into running sums over levels and ranks. It only
// adds, so the sums never fall along either, even by rounding.
func (g *grid) accumulate() {
	runningSum(g.cpuOnly)
	for rows := range slices.Chunk(g.reach, len(g.floors)*g.levels) {
		for row := range slices.Chunk(rows, g.levels) {
			runningSum(row)
		}
		for i := g.levels; i < len(rows); i++ {
			rows[i] += rows[i-g.levels]
		}
	}
}

func runningSum(values []float64) {
	for i := 1; i < len(values); i++ {
		values[i] += values[i-1]
	}
}
