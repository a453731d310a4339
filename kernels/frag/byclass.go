package frag

import (
	"math"
	"strconv"

	"github.com/schedkern/schedkern/kernels"
)

// Ratios holds, by [Class], the frequency of the typical pods in that class.
type Ratios [NumClasses]float64

// Unusable returns the frequency of the pods that cannot use the node's GPUs.
func (r *Ratios) Unusable() float64 { return sumUnsatisfied((*[NumClasses]float64)(r)) }

// Scaled returns the ratios times a node's free GPU. It is an older measure
// than [Table.Amounts], blind to what a satisfied pod leaves stranded.
func (r *Ratios) Scaled(total int) Amounts {
	var a Amounts
	for class, ratio := range r {
		a[class] = float64(ratio * float64(total))
	}
	return a
}

// Add adds a value from 0 to 1 to one class. The sum may pass 1. It refuses with
// [ErrBadValue] or [ErrBadClass].
func (r *Ratios) Add(class Class, value float64) error {
	if value > 1 {
		return ErrBadValue
	}
	return (*Amounts)(r).Add(class, value)
}

// Amounts holds, by [Class], thousandths of free GPU.
type Amounts [NumClasses]float64

// Fragmentation returns the sum of all classes but [Satisfied].
func (a *Amounts) Fragmentation() float64 { return sumUnsatisfied((*[NumClasses]float64)(a)) }

// Lacking returns what pods that accept the node's GPUs cannot use of them.
func (a *Amounts) Lacking() float64 { return a[LackBoth] + a[LackGPU] + a[LackCPU] }

// Add adds a value of at least 0 to one class. It refuses with [ErrBadValue],
// [ErrBadClass], or [kernels.ErrOutOfRange] if the sum is not finite.
func (a *Amounts) Add(class Class, value float64) error {
	switch {
	case value < 0 || math.IsNaN(value):
		return ErrBadValue
	case class >= NumClasses:
		return ErrBadClass
	case !finite(a[class] + value):
		return kernels.ErrOutOfRange
	}
	a[class] += value
	return nil
}

// AddScaled adds gamma times other to a. It refuses with
// [kernels.ErrOutOfRange] if a sum is not finite.
func (a *Amounts) AddScaled(other *Amounts, gamma float64) error {
	sum := *a
	for class := range sum {
		sum[class] += float64(gamma * other[class])
		if !finite(sum[class]) {
			return kernels.ErrOutOfRange
		}
	}
	*a = sum
	return nil
}

func sumUnsatisfied(v *[NumClasses]float64) float64 {
	return v[LackBoth] + v[LackGPU] + v[LackCPU] + v[CPUOnlySatisfied] + v[CPUOnlyLackCPU] + v[NoAccess]
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// AppendRatioText appends ratios as percentages, as in "[ 5.0%, 100.0%]".
func AppendRatioText(dst []byte, ratios []float64) []byte {
	return appendList(dst, ratios, 100, 4, "%")
}

// AppendAmountText appends a name and its amounts, as in "n1: [   0.2,  475.0]".
func AppendAmountText(dst []byte, name string, amounts []float64) []byte {
	dst = append(append(dst, name...), ": "...)
	return appendList(dst, amounts, 1, 6, "")
}

func appendList(dst []byte, values []float64, scale float64, width int, unit string) []byte {
	var buf [320]byte // the largest float has 309 digits
	dst = append(dst, '[')
	for i, v := range values {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		digits := strconv.AppendFloat(buf[:0], scale*v, 'f', 1, 64)
		for range width - len(digits) {
			dst = append(dst, ' ')
		}
		dst = append(append(dst, digits...), unit...)
	}
	return append(dst, ']')
}
