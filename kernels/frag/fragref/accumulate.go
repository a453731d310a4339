package fragref

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// MaxTextValues limits the numbers in one text, each of which may take 300 digits.
// Past it, the answer is [kernels.ErrTooLarge].
const MaxTextValues = 1 << 16

// An Op is an operation of frag.accumulate.
type Op string

// The operations, with the keys that each reads.
const (
	AddScaled  Op = "add_scaled"  // into, other, gamma
	AddAmount  Op = "add_amount"  // into, class, value
	AddRatio   Op = "add_ratio"   // into, class, value
	TextRatio  Op = "text_ratio"  // values
	TextAmount Op = "text_amount" // name, values
)

// UnmarshalText rejects an unknown operation.
func (o *Op) UnmarshalText(text []byte) error {
	known := []Op{AddScaled, AddAmount, AddRatio, TextRatio, TextAmount}
	if !slices.Contains(known, Op(text)) {
		return fmt.Errorf("unknown op %q, want one of %v", text, known)
	}
	*o = Op(text)
	return nil
}

// AccumulateIn is the input of frag.accumulate.
type AccumulateIn struct {
	Op     Op        `json:"op"`
	Into   []float64 `json:"into,omitzero"`
	Other  []float64 `json:"other,omitzero"`
	Gamma  *float64  `json:"gamma,omitzero"`
	Class  *string   `json:"class,omitzero"`
	Value  *Number   `json:"value,omitzero"`
	Name   *string   `json:"name,omitzero"`
	Values []float64 `json:"values,omitzero"`
}

// Check refuses input that lacks a key of its operation, has an Into of neither
// none nor seven numbers, or has a number to print that is not finite, or too many.
func (in AccumulateIn) Check() error {
	if len(in.Values) > MaxTextValues {
		return fmt.Errorf("%w: more values than MaxTextValues, %d", kernels.ErrTooLarge, MaxTextValues)
	}
	complete := false
	switch in.Op {
	case AddScaled:
		complete = in.Gamma != nil
	case AddAmount, AddRatio:
		complete = in.Class != nil && in.Value != nil
	case TextRatio:
		return checkFinite(percentages(in.Values)...)
	case TextAmount:
		if in.Name != nil {
			return checkFinite(in.Values...)
		}
	}
	if !complete {
		return fmt.Errorf("%w: op %q lacks a key", kernels.ErrOutOfRange, in.Op)
	}
	if len(in.Into) != 0 && len(in.Into) != numClasses {
		return fmt.Errorf("%w: into has %d numbers", kernels.ErrOutOfRange, len(in.Into))
	}
	return nil
}

// AccumulateOut is the answer of frag.accumulate: either Values or Text.
type AccumulateOut struct {
	Values []float64 `json:"values,omitzero"`
	Text   string    `json:"text,omitzero"`
}

// Accumulate adds to seven numbers by class, or prints a list of them.
func Accumulate(in AccumulateIn) (AccumulateOut, error) {
	if err := in.Check(); err != nil {
		return AccumulateOut{}, err
	}
	switch in.Op {
	case TextRatio:
		return AccumulateOut{Text: list("%4.1f%%", percentages(in.Values))}, nil
	case TextAmount:
		return AccumulateOut{Text: *in.Name + ": " + list("%6.1f", in.Values)}, nil
	}
	sums := make([]float64, numClasses)
	copy(sums, in.Into)
	if err := in.addTo(sums); err != nil {
		return AccumulateOut{}, err
	}
	if err := checkFinite(sums...); err != nil {
		return AccumulateOut{}, err
	}
	return AccumulateOut{Values: sums}, nil
}

func (in AccumulateIn) addTo(sums []float64) error {
	if in.Op == AddScaled {
		if len(in.Other) != numClasses {
			return ErrLengthMismatch
		}
		for i, v := range in.Other {
			sums[i] += float64(*in.Gamma * v)
		}
		return nil
	}
	value, i := float64(*in.Value), slices.Index(Classes(), *in.Class)
	if math.IsNaN(value) || value < 0 || in.Op == AddRatio && value > 1 {
		return ErrBadValue
	}
	if i < 0 {
		return ErrBadClass
	}
	sums[i] += value
	return nil
}

func percentages(ratios []float64) []float64 {
	var percent []float64
	for _, r := range ratios {
		percent = append(percent, 100*r)
	}
	return percent
}

func list(format string, values []float64) string {
	var items []string
	for _, v := range values {
		items = append(items, fmt.Sprintf(format, v))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
