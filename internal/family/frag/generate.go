package frag

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/internal/exactmath"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/props/draw"
)

// A drawer draws the nodes and pods of one case. Its traits are drawn first, so
// that each rare thing is either absent from a case or common in it.
type drawer struct {
	*draw.Source
	models bool // pods name models
	huge   bool // CPU and counts range over all of int64
	split  bool // pods may ask for parts of several GPUs
}

func newDrawer(s *draw.Source) drawer {
	return drawer{Source: s, models: s.Chance(0.4), huge: s.Chance(0.12), split: s.Chance(0.12)}
}

func (d drawer) cpu(cores int64) int64 {
	switch {
	case d.huge && d.Bool():
		return d.Int64(0, math.MaxInt64)
	case d.Chance(0.3):
		return d.Int64(0, 1000*cores)
	}
	return 1000 * int64(d.Index(int(cores)+1))
}

// milli draws from 1 to 1000, and often a round number, so that shares fit exactly.
func (d drawer) milli() int {
	if d.Bool() {
		return d.Int(1, frag.Whole)
	}
	return 100 * (1 + d.Index(9))
}

func (d drawer) model() string {
	if d.Chance(0.1) {
		return d.Name()
	}
	return draw.OneOf(d.Source, "", "A", "A", "A", "B", "B", "AB", "a", " A", "A|B")
}

func (d drawer) node() fragref.Node {
	n := fragref.Node{CPU: d.cpu(24), Model: d.model()}
	if d.Chance(0.04) {
		n.CPU = -1 - n.CPU
	}
	least := 0
	if d.Chance(0.6) {
		least = draw.OneOf(d.Source, 1, 2, 2, 4, 4, 4, 8, 8, 8, 9, 17, 33, kernels.MaxGPUs)
	}
	n.GPUs = draw.List(d.Source, least, kernels.MaxGPUs, func(int) int {
		if d.Bool() {
			return d.milli()
		}
		return draw.OneOf(d.Source, 0, frag.Whole, frag.Whole)
	})
	return n
}

func (d drawer) pod() fragref.Pod {
	p := fragref.Pod{CPU: d.cpu(12)}
	switch d.Index(8) {
	case 0, 1:
	case 2, 3, 4:
		p.Milli, p.Count = d.milli(), 1
	default:
		p.Milli, p.Count = frag.Whole, d.count()
	}
	if d.split && p.Count > 0 && d.Bool() {
		p.Milli, p.Count = d.milli(), d.count()
	}
	if d.models && d.Chance(0.6) {
		p.Model = strings.Join(draw.List(d.Source, 1, 4, func(int) string { return d.model() }), "|")
		if d.Chance(0.02) {
			p.Model = d.unknownModels() + p.Model
		}
	}
	return p
}

// unknownModels starts a list of models with many that no node has.
func (d drawer) unknownModels() string {
	var list strings.Builder
	for i := range d.Index(100) {
		list.WriteString(strconv.Itoa(i) + "|")
	}
	return list.String()
}

func (d drawer) count() int {
	switch {
	case d.huge && d.Chance(0.2):
		return d.Int(1, math.MaxInt)
	case d.Chance(0.15):
		return d.Int(1, kernels.MaxGPUs+1)
	}
	return draw.OneOf(d.Source, 1, 1, 1, 2, 2, 3, 4, 8)
}

// longestList keeps a case quick: a table has a row for each model and each entry.
func (d drawer) longestList() int {
	if d.models {
		return 40
	}
	return 140
}

// typical draws a list of up to most entries, whose frequencies often sum to 1.
func (d drawer) typical(most int) []fragref.Entry {
	invalid := d.Chance(0.15)
	list := draw.List(d.Source, draw.OneOf(d.Source, 0, 1, 3, 6), most, func(int) fragref.Entry {
		e := fragref.Entry{Pod: d.pod(), Freq: fragref.Number(d.Float(0, 1))}
		switch {
		case invalid && d.Chance(0.3):
			e.Freq = badFrequency(d.Source)
		case d.Bool():
			e.Freq = fragref.Number(1+d.Index(97)) / 97 // inexact, so that the order of a sum shows
		}
		return e
	})
	if d.Chance(0.6) && weight(list) > 0 {
		normalize(list)
	}
	return list
}

// normalize makes the frequencies that count sum to 1.
func normalize(list []fragref.Entry) {
	sum := fragref.Number(weight(list))
	for i, e := range list {
		if counts(e) {
			list[i].Freq /= sum
		}
	}
}

func badFrequency(s *draw.Source) fragref.Number {
	return fragref.Number(draw.OneOf(s, -1, 2, math.NaN(), 1+0x1p-52, -math.SmallestNonzeroFloat64))
}

func (d drawer) runs() []fragref.Run {
	var earlier []fragref.Pod
	return draw.List(d.Source, draw.OneOf(d.Source, 0, 2, 4, 12), 200, func(int) fragref.Run {
		run := fragref.Run{Pod: d.pod()}
		if len(earlier) > 0 && d.Chance(0.3) {
			repeated := draw.OneOf(d.Source, earlier...)
			run.CPU, run.Milli, run.Count = repeated.CPU, repeated.Milli, repeated.Count
		}
		if d.Chance(0.4) {
			run.Repeat = ptr.To(d.Int(1, draw.OneOf(d.Source, 10, 10, 10, 300, 300, 70_000)))
		}
		earlier = append(earlier, run.Pod)
		return run
	})
}

func drawClassify(s *draw.Source) fragref.ClassifyIn {
	d := newDrawer(s)
	in := fragref.ClassifyIn{Node: d.node(), Pod: d.pod()}
	if s.Chance(0.3) {
		in.Node.CPU = in.Pod.CPU - int64(s.Index(2)) // just enough, or just too little
	}
	if s.Chance(0.05) {
		in.Pod.Model = d.unknownModels() + in.Node.Model
	}
	return in
}

func drawMeasure(s *draw.Source) fragref.MeasureIn {
	d := newDrawer(s)
	return fragref.MeasureIn{Node: d.node(), Typical: d.typical(d.longestList())}
}

func drawScore(s *draw.Source) fragref.ScoreIn {
	d := newDrawer(s)
	in := fragref.ScoreIn{Node: d.node(), Pod: d.pod(), Typical: d.typical(d.longestList())}
	if s.Chance(0.85) {
		makeRoom(&in.Node, &in.Pod)
	}
	if in.Pod.Count > 0 && s.Chance(0.05) {
		in.Typical = nearAStep(s, float64(in.Pod.Milli)*float64(in.Pod.Count))
	}
	return in
}

// makeRoom changes a node and a pod as little as it takes for the pod to fit.
func makeRoom(n *fragref.Node, p *fragref.Pod) {
	n.CPU = max(n.CPU, p.CPU)
	if !strings.Contains(p.Model, n.Model) || n.Model == "" {
		p.Model = ""
	}
	if p.Count = min(p.Count, len(n.GPUs)); p.Count == 0 {
		p.Milli = 0
	}
	missing := p.Count
	for _, free := range n.GPUs {
		if free >= p.Milli {
			missing--
		}
	}
	for j := len(n.GPUs) - 1; missing > 0; j-- {
		if n.GPUs[j] < p.Milli {
			n.GPUs[j] = p.Milli
			missing--
		}
	}
}

// nearAStep returns a list on which a pod of the given demand gains a millionth
// more or less than some score takes. That is too close for float32, and far
// enough for any exp. To CPU-only entries, all that a pod takes was wasted.
func nearAStep(s *draw.Source, demand float64) []fragref.Entry {
	score := int64(51 + s.Index(20))
	logOdds := exactmath.Log1p(score-1) - exactmath.Log1p(99-score)
	gain := float64(1000*logOdds) + draw.OneOf(s, 1e-6, -1e-6)
	return []fragref.Entry{{Freq: fragref.Number(min(gain/demand, 1))}}
}

func drawTypical(s *draw.Source) fragref.TypicalIn {
	in := fragref.TypicalIn{
		Pods:      newDrawer(s).runs(),
		CPUPods:   s.Chance(0.7),
		Threshold: draw.OneOf(s, 0, 25, 50, 75, 95, 100, 101, s.Int(-1, 120), s.Int(-1, 120)),
		Step:      draw.OneOf(s, 1, 1, 1, 2, 3, 0, s.Int(-1, 12)),
	}
	if s.Chance(0.4) {
		in.GPUWeight = draw.OneOf(s, 0.1, s.Float(-1, 10))
	}
	return in
}

func drawSkyline(s *draw.Source) fragref.SkylineIn {
	d := newDrawer(s)
	in := fragref.SkylineIn{Pods: d.runs(), Nodes: draw.List(s, 0, 140, func(int) fragref.Node { return d.node() })}
	if s.Bool() { // a cheap pod without GPUs would hide all the others
		for i := range in.Pods {
			if p := &in.Pods[i]; p.Count == 0 {
				p.Milli, p.Count = frag.Whole, 2
			}
		}
	}
	return in
}

func drawAccumulate(s *draw.Source) fragref.AccumulateIn {
	number := func(int) float64 {
		if s.Chance(0.3) {
			return float64(s.Int(-400, 400)) / draw.OneOf(s, 4.0, 20, 400, 2000) // at or near a tie in print
		}
		return s.Float(-1e6, 1e6)
	}
	seven := func() []float64 { return draw.List(s, frag.NumClasses, frag.NumClasses, number) }
	anyLength := func() []float64 { return append([]float64{}, draw.List(s, 0, 140, number)...) }

	in := fragref.AccumulateIn{Op: draw.OneOf(s, fragref.AddScaled, fragref.AddAmount, fragref.AddRatio, fragref.TextRatio, fragref.TextAmount)}
	switch in.Op {
	case fragref.TextAmount:
		in.Name = ptr.To(s.Name())
		fallthrough
	case fragref.TextRatio:
		in.Values = anyLength()
		return in
	case fragref.AddScaled:
		in.Other, in.Gamma = draw.OneOf(s, seven, seven, seven, anyLength)(), ptr.To(number(0))
	default:
		in.Class = ptr.To(draw.OneOf(s, append(fragref.Classes(), "Q1_LACK_BOTH", s.Name())...))
		in.Value = ptr.To(draw.OneOf(s, fragref.Number(s.Float(0, 1)), fragref.Number(s.Float(0, 2)), badFrequency(s)))
	}
	if in.Into = []float64{}; s.Chance(0.8) {
		in.Into = seven()
	}
	return in
}

// maxSteps keeps the searches of a generated case quick, and far within their budgets.
const maxSteps = 100_000

func drawBellman(s *draw.Source) fragref.BellmanIn {
	d := newDrawer(s)
	in := fragref.BellmanIn{
		Nodes:   draw.List(s, draw.OneOf(s, 0, 1, 1, 2), 70, func(int) fragref.Node { return d.node() }),
		Typical: d.typical(70),
	}
	// Above a weight of 1, values grow with depth, and the tolerance does not.
	if weight(in.Typical) > 1.5 {
		normalize(in.Typical)
	}
	// A node one pod further on would find its state in a table wrongly shared.
	if len(in.Nodes) > 0 && len(in.Typical) > 0 && s.Chance(0.3) {
		in.Nodes = append(in.Nodes, onePodOn(in.Nodes[0], draw.OneOf(s, in.Typical...).Pod))
	}
	for i := range in.Nodes {
		for n := &in.Nodes[i]; !quick(in, *n); {
			if n.CPU > 1000 {
				n.CPU = min(n.CPU/2, 16000)
			} else {
				in.Typical = in.Typical[:len(in.Typical)*3/4]
			}
		}
	}
	return in
}

// quick reports whether a node's search stays within its part of maxSteps.
func quick(in fragref.BellmanIn, n fragref.Node) bool {
	limit := maxSteps / len(in.Nodes) / max(len(in.Typical), 16)
	return countPaths(in.Typical, n.CPU, n.Total(), 1, limit) <= limit
}

func onePodOn(n fragref.Node, p fragref.Pod) fragref.Node {
	n.CPU, n.GPUs = max(n.CPU, p.CPU)-p.CPU, slices.Sorted(slices.Values(n.GPUs))
	first, _ := slices.BinarySearch(n.GPUs, p.Milli)
	for j := first; j < len(n.GPUs) && j-first < p.Count; j++ {
		n.GPUs[j] -= p.Milli
	}
	return n
}

// countPaths bounds the states that a search expands, by counting them as if it
// had no table and a pod could use any free GPU. It stops once it is past limit.
func countPaths(typical []fragref.Entry, cpu int64, total int, probability float64, limit int) int {
	if float64(total)*probability < 1 {
		return 0
	}
	paths := 1
	for _, e := range typical {
		if paths <= limit && counts(e) && e.CPU <= cpu && e.Count <= total {
			paths += countPaths(typical, cpu-e.CPU, total-e.Milli*e.Count, probability*float64(e.Freq), limit-paths)
		}
	}
	return paths
}
