package fragref

// MeasureIn is the input of frag.ratio and frag.amount.
type MeasureIn struct {
	Node    Node    `json:"node"`
	Typical []Entry `json:"typical"`
}

func (in MeasureIn) check() ([]Entry, error) {
	if err := in.Node.check(); err != nil {
		return nil, err
	}
	return checkTypical(in.Typical)
}

// RatioOut is the answer of frag.ratio.
type RatioOut struct {
	Ratio    []float64 `json:"ratio"`
	Unusable float64   `json:"unusable"`
	Scaled   []float64 `json:"scaled"`
}

// Ratio sums the frequencies of the typical pods by class.
func Ratio(in MeasureIn) (RatioOut, error) {
	typical, err := in.check()
	if err != nil {
		return RatioOut{}, err
	}
	out := RatioOut{Ratio: make([]float64, numClasses)}
	for _, e := range typical {
		out.Ratio[class(in.Node, e.Pod, accessible(in.Node, e.Pod))] += float64(e.Freq)
	}
	out.Unusable = sumExceptSatisfied(out.Ratio)
	for _, ratio := range out.Ratio {
		out.Scaled = append(out.Scaled, ratio*float64(in.Node.Total()))
	}
	return out, nil
}

// AmountOut is the answer of frag.amount. Score is the node's fragmentation.
type AmountOut struct {
	Amount  []float64 `json:"amount"`
	Score   float64   `json:"score"`
	Lacking float64   `json:"lacking"`
}

// Amount divides the node's free GPU among the classes.
func Amount(in MeasureIn) (AmountOut, error) {
	typical, err := in.check()
	if err != nil {
		return AmountOut{}, err
	}
	a := amounts(in.Node, typical)
	return AmountOut{Amount: a, Score: sumExceptSatisfied(a), Lacking: a[lackBoth] + a[lackGPU] + a[lackCPU]}, nil
}

func amounts(n Node, typical []Entry) []float64 {
	a, total := make([]float64, numClasses), n.Total()
	for _, e := range typical {
		f := float64(e.Freq)
		if i := class(n, e.Pod, accessible(n, e.Pod)); i != satisfied {
			a[i] += float64(f * float64(total))
		} else {
			s := stranded(n, e.Milli)
			a[lackGPU] += float64(f * float64(s))
			a[satisfied] += float64(f * float64(total-s))
		}
	}
	return a
}

func sumExceptSatisfied(byClass []float64) float64 {
	sum := 0.0
	for i, v := range byClass {
		if i != satisfied {
			sum += v
		}
	}
	return sum
}
