package frag

// A plainList is a typical list that is summed in the plain order. It answers
// for lists that are not compiled, and settles what an estimate cannot.
type plainList []Entry

func (l plainList) ratios(n *Node) (r Ratios) {
	for i := range l {
		r[Classify(n, &l[i].Pod)] += l[i].Freq
	}
	return r
}

func (l plainList) amounts(n *Node) (a Amounts) {
	total := n.Total()
	for i := range l {
		e := &l[i]
		class, share := Classify(n, &e.Pod), total
		if class == Satisfied {
			stranded := n.Stranded(e.Pod.milli)
			a[LackGPU] += float64(e.Freq * float64(stranded))
			share -= stranded
		}
		a[class] += float64(e.Freq * float64(share))
	}
	return a
}

func (l plainList) fragmentation(n *Node) float64 {
	a := l.amounts(n)
	return a.Fragmentation()
}

// score places a pod that n admits. Before is n's fragmentation.
func (l plainList) score(n *Node, p *Pod, before float64) Placement {
	on := func(gpu int) int32 {
		after := *n
		after.take(p, gpu)
		return placed(sigmoid(before-l.fragmentation(&after)), gpu).code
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
