package frag

// scoreExactly scores a pod that n admits by the definition itself.
func (t *Table) scoreExactly(n *Node, p *Pod) Placement {
	if p.count == 0 && t.grid != nil {
		before, after := t.grid.plainFragmentations(n, n.cpu-p.cpu)
		return placed(scoreOf(before-after), noGPU)
	}
	var before float64
	measured := false
	on := func(gpu int) int32 {
		after := *n
		after.take(p, gpu)
		if t.grid != nil && t.grid.sameTerms(n, &after) {
			return placed(neutralScore, tag(gpu)).code
		}
		if !measured {
			before, measured = t.plainFragmentation(n), true
		}
		return placed(scoreOf(before-t.plainFragmentation(&after)), tag(gpu)).code
	}
	if p.count == 0 {
		return Placement{on(-1)}
	}
	var best int32
	if n.idles > 0 {
		best = on(n.firstIdle())
	}
	for _, part := range n.used() {
		if part.free() >= p.milli {
			best = max(best, on(part.gpu()))
		}
	}
	return Placement{best}
}

func (t *Table) plainFragmentation(n *Node) float64 {
	a := t.plainAmounts(n)
	return a.Fragmentation()
}

func (t *Table) plainAmounts(n *Node) Amounts {
	if t.grid == nil {
		return t.list.amounts(n)
	}
	return t.grid.plainAmounts(n)
}
