package frag

// A plainList is a typical list that is not compiled. It sums in the plain order.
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
