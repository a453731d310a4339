package amounts

import (
	"errors"
	"maps"
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/internal/suitetest"
)

type vec = props.Resources

var names = []string{"cpu", "memory", "gpu"}

func each(f func(a, b int64) int64) func(a, b vec) vec {
	return func(a, b vec) vec {
		result := vec{}
		for _, name := range names {
			result[name] = f(a[name], b[name])
		}
		return result
	}
}

func every(holds func(a, b int64) bool) func(a, b vec) bool {
	return func(a, b vec) bool {
		return holds(a["cpu"], b["cpu"]) && holds(a["memory"], b["memory"]) && holds(a["gpu"], b["gpu"])
	}
}

func saturated(x float64) int64 {
	if x >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(x)
}

var (
	atMost = every(func(a, b int64) bool { return a <= b })
	less   = every(func(a, b int64) bool { return a < b })
)

func rightVectors() Vectors[vec] {
	return Vectors[vec]{
		Amount: func(v vec, name string) float64 { return float64(v[name]) },
		Add:    each(func(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }),
		Sub:    each(func(a, b int64) int64 { return a - b }),
		Min:    each(func(a, b int64) int64 { return min(a, b) }),
		Max:    each(func(a, b int64) int64 { return max(a, b) }),
		Scale: func(a vec, factor float64) vec {
			return each(func(a, _ int64) int64 { return saturated(float64(a) * factor) })(a, nil)
		},
		Equal: every(func(a, b int64) bool { return a == b }), LessEqual: atMost, Fits: atMost, Less: less,
		AnyLess: func(a, b vec) bool { return !atMost(b, a) },
		IsZero:  func(a vec) bool { return atMost(a, nil) },
	}
}

func TestRightVectorsPass(t *testing.T) {
	v := rightVectors()
	suitetest.Passes(t, v, VectorsAbsentIsZero, VectorsNoWrap)
	v.Overdraw = true
	suitetest.Passes(t, v)
	v.Sub = each(func(a, b int64) int64 { return max(a-b, 0) })
	v.Less = func(a, b vec) bool { return atMost(a, b) && !atMost(b, a) }
	suitetest.Passes(t, v)
	suitetest.Passes(t, Vectors[vec]{Unlimited: true, Fits: func(request, limit vec) bool {
		for name, most := range limit {
			if request[name] > most {
				return false
			}
		}
		return true
	}})
}

func TestEachVectorLawCanFail(t *testing.T) {
	for _, c := range []struct {
		law   props.Law
		spoil func(*Vectors[vec])
		says  string
	}{
		{VectorsAdd, func(v *Vectors[vec]) { v.Add = v.Max }, "Add(A, B) has 1"},
		{VectorsSub, func(v *Vectors[vec]) { v.Sub = v.Min }, "Sub(A+B, B) has"},
		{VectorsSub, func(v *Vectors[vec]) {
			v.Overdraw, v.Sub = true, each(func(a, b int64) int64 { return max(a-b, b-a) })
		}, "not -1"},
		{VectorsMin, func(v *Vectors[vec]) { v.Unlimited = true }, "Min(A, B) has 0"},
		{VectorsMax, func(v *Vectors[vec]) { v.Max = v.Add }, "Max(A, B) has 2"},
		{VectorsScale, func(v *Vectors[vec]) { v.Scale = func(a vec, _ float64) vec { return a } }, "Scale(A, Factor)"},
		{VectorsEqual, func(v *Vectors[vec]) { v.Equal = maps.Equal }, "Equal(A, B) is false"},
		{VectorsLess, func(v *Vectors[vec]) { v.Less = atMost }, "Less(A, B) is true"},
		{VectorsLess, func(v *Vectors[vec]) { v.Less = func(_, _ vec) bool { return false } }, "Less(A, B) is false"},
		{VectorsLessEqual, func(v *Vectors[vec]) { v.LessEqual = less }, "LessEqual(A, B) is false"},
		{VectorsAnyLess, func(v *Vectors[vec]) { v.AnyLess = less }, "AnyLess(A, B) is false"},
		{VectorsFits, func(v *Vectors[vec]) { v.Unlimited = true }, "Fits(A, B) is false"},
		{VectorsIsZero, func(v *Vectors[vec]) { v.IsZero = func(a vec) bool { return len(a) == 0 } }, "IsZero(A) is false"},
		{VectorsKeepOperands, func(v *Vectors[vec]) { v.Max = func(a, b vec) vec { maps.Copy(a, b); return a } }, "Max changed A"},
		{VectorsAbsentIsZero, func(v *Vectors[vec]) { v.Equal = maps.Equal }, "Equal answers otherwise"},
		{VectorsNoWrap, func(v *Vectors[vec]) { v.Add = each(func(a, b int64) int64 { return a + b }) }, "Add gives -"},
	} {
		v := rightVectors()
		c.spoil(&v)
		suitetest.Catches(t, c.law, v, c.says)
	}
}

func TestPeak(t *testing.T) {
	cpu := func(n int64, sidecar bool) Container { return Container{Request: vec{"cpu": n}, Sidecar: sidecar} }
	for want, pod := range map[int64]Pod{
		3:  {Containers: []Container{cpu(1, false), cpu(2, false)}},
		5:  {Init: []Container{cpu(5, false), cpu(2, true)}, Containers: []Container{cpu(1, false)}},
		7:  {Init: []Container{cpu(2, true), cpu(5, false)}, Containers: []Container{cpu(1, false)}},
		9:  {Init: []Container{cpu(2, true)}, Containers: []Container{cpu(6, false)}, Overhead: vec{"cpu": 1}},
		11: {Containers: []Container{cpu(6, false)}, Request: vec{"cpu": 10}, Overhead: vec{"cpu": 1}},
	} {
		if got := pod.Peak()["cpu"]; got != want {
			t.Errorf("%+v: got %d, want %d", pod, got, want)
		}
	}
}

func TestRequestLawsCanFail(t *testing.T) {
	after := func(edit func(*Pod)) Requests[Pod] {
		return Requests[Pod]{PodLevel: true, Request: func(p Pod) (vec, error) { edit(&p); return p.Peak(), nil }}
	}
	suitetest.Passes(t, after(func(*Pod) {}))
	suitetest.Catches(t, RequestsCoverPeak, after(func(p *Pod) { p.Overhead = nil }), "holds 1")
	suitetest.Catches(t, RequestsCoverPeak, after(func(p *Pod) { p.Request = nil }), "holds 1")
	suitetest.Catches(t, RequestsWithinPeak, after(func(p *Pod) { p.Init, p.Containers = nil, append(p.Init, p.Containers...) }), "holds 1")
}

func TestParseQuantity(t *testing.T) {
	for text, want := range map[string]string{"500m": "1/2", "1e9": "1000000000", "1Ei": "1152921504606846976", "1.5Ki": "1536", "2E": "2000000000000000000", "2E6": "2000000"} {
		if got := parseQuantity(text); got == nil || got.RatString() != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

var errRefused = errors.New("refused")

// milli rounds to thousandths, up if carry is 1.
func milli(carry int64, finish func(*big.Int) (int64, error)) Conversion[int64] {
	return Conversion[int64]{Unit: "1m", Parse: func(text string) (int64, error) {
		q := parseQuantity(text)
		if q == nil {
			return 0, errRefused
		}
		n, rest := new(big.Int).QuoRem(new(big.Int).Mul(q.Num(), big.NewInt(1000)), q.Denom(), new(big.Int))
		return finish(n.Add(n, big.NewInt(carry*int64(rest.Sign()))))
	}}
}

func TestConversionLaws(t *testing.T) {
	refuse := func(n *big.Int) (int64, error) {
		if !n.IsInt64() {
			return 0, errRefused
		}
		return n.Int64(), nil
	}
	suitetest.Passes(t, milli(1, refuse), ConversionRoundsUp, ConversionStrict)
	suitetest.Passes(t, Conversion[int64]{Multiply: func(n int64, f float64) (int64, error) { return saturated(float64(n) * f), nil }})
	suitetest.Passes(t, Conversion[float64]{Multiply: func(n int64, f float64) (float64, error) { return float64(n) * f, nil }})
	suitetest.Passes(t, Conversion[int32]{Unit: "1Mi", Multiply: func(n int64, f float64) (int32, error) {
		return int32(min(float64(n)*f/(1<<20), math.MaxInt32)), nil
	}})

	suitetest.Catches(t, ConversionRoundsUp, milli(0, refuse), "the exact answer is")
	suitetest.Catches(t, ConversionNoWrap, milli(1, func(n *big.Int) (int64, error) { return n.Int64(), nil }), "may saturate at 9223372036854775807")
	lenient := Conversion[int64]{Parse: func(text string) (int64, error) {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n, nil
	}}
	suitetest.Catches(t, ConversionExact, lenient, "answer = 0")
	suitetest.Catches(t, ConversionStrict, lenient, `"0x" is read as 0`)
}

func TestBadSuitesAreRefused(t *testing.T) {
	suitetest.Refuses(t, Vectors[vec]{}, "at least one")
	suitetest.Refuses(t, Vectors[int]{}, "set Build")
	suitetest.Refuses(t, Vectors[vec]{Add: each(nil)}, "Amount is not set")
	suitetest.Refuses(t, Vectors[vec]{Always: []string{"disk"}}, `"disk"`)
	suitetest.Refuses(t, Vectors[vec]{Shape: props.Shape{Max: -1}}, "negative")
	suitetest.Refuses(t, Requests[Pod]{}, "Request is not set")
	suitetest.Refuses(t, Conversion[int]{}, "one of")
	suitetest.Refuses(t, Conversion[int]{Parse: strconv.Atoi, Unit: "MB"}, `Unit is "MB"`)
}
