package amounts

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// Laws of a [Conversion].
const (
	ConversionExact    props.Law = "conversion.exact"     // within one unit of exact arithmetic
	ConversionNoWrap   props.Law = "conversion.no-wrap"   // what is too large saturates or is refused
	ConversionRoundsUp props.Law = "conversion.rounds-up" // claim: never below the exact amount
	ConversionStrict   props.Law = "conversion.strict"    // claim: what is no amount is refused
)

// A Number is what a [Conversion] gives.
type Number interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// A Conversion is the suite for a function that turns an amount into a number of
// units. It may refuse any amount with an error.
//
// By default it checks [ConversionExact] and [ConversionNoWrap]. You may claim
// [ConversionRoundsUp] and, with Parse, [ConversionStrict].
type Conversion[N Number] struct {
	// Set one of these. Parse is given amounts in Kubernetes' notation, such as
	// 500m, 1.5Gi, 1e9 and 1Ei. Multiply is given an overcommit ratio, a price or
	// the like, from 0 to 2,000 with up to three decimals.
	Parse    func(text string) (N, error)
	Multiply func(amount int64, factor float64) (N, error)

	// Unit is what 1 in the answer stands for: "1m" for millicores, "1Mi" for
	// mebibytes. The default is "1".
	Unit string

	// Cap is the answer at which the function saturates. The default is the most
	// that both N and an amount of 2⁶³-1 allow.
	Cap N
}

// A Product is the input of a [Conversion] that multiplies.
type Product struct {
	Amount int64
	Factor float64
}

// Plan implements [props.Suite].
func (c Conversion[N]) Plan() (*props.Plan, error) {
	unit := parseQuantity(cmp.Or(c.Unit, "1"))
	switch {
	case (c.Parse == nil) == (c.Multiply == nil):
		return nil, errors.New("set one of the suite's Parse and Multiply")
	case unit == nil || unit.Sign() == 0:
		return nil, fmt.Errorf(`the suite's Unit is %q; want an amount above 0, such as "1m" or "1Mi"`, c.Unit)
	case c.Cap < 0 || math.IsNaN(float64(c.Cap)):
		return nil, fmt.Errorf("the suite's Cap is %v; want at least 0", c.Cap)
	case c.Parse != nil:
		model := converter[string, N]{unit, c.limit(unit), isFloat[N](), parseQuantity}.model(drawQuantity, c.Parse)
		model.Rules = append(model.Rules, props.Rule[string, N]{
			Law: ConversionStrict, Says: "A text that is no amount is refused.", Claim: true, Terse: true, Check: strict[N],
		})
		return model.Plan()
	}
	gen := func(s *draw.Source) Product { return Product{s.Int64(0, math.MaxInt64), drawFactor(s)} }
	return converter[Product, N]{unit, c.limit(unit), true, Product.exact}.model(gen, func(p Product) (N, error) {
		return c.Multiply(p.Amount, p.Factor)
	}).Plan()
}

// exact reads the factor as the decimal that was written, and not as the float nearest to it.
func (p Product) exact() *big.Rat {
	factor, _ := new(big.Rat).SetString(decimal(p.Factor))
	return factor.Mul(factor, big.NewRat(p.Amount, 1))
}

func isFloat[N Number]() bool { return reflect.ValueOf(N(0)).CanFloat() }

// exactly returns nil for a float that is not finite.
func exactly[N Number](n N) *big.Rat {
	switch {
	case isFloat[N]():
		return new(big.Rat).SetFloat64(float64(n))
	case n < 0:
		return big.NewRat(int64(n), 1)
	}
	return new(big.Rat).SetUint64(uint64(n))
}

func (c Conversion[N]) limit(unit *big.Rat) *big.Rat {
	if given := exactly(c.Cap); given != nil && c.Cap != 0 {
		return given
	}
	most := int64(math.MaxInt64)
	if n := reflect.ValueOf(c.Cap); n.CanInt() && n.Type().Bits() == 32 {
		most = math.MaxInt32
	} else if n.CanUint() && n.Type().Bits() == 32 {
		most = math.MaxUint32
	}
	limit := big.NewRat(math.MaxInt64, 1)
	if limit.Quo(limit, unit).Cmp(big.NewRat(most, 1)) > 0 {
		limit.SetInt64(most)
	}
	return limit
}

// A converter holds the laws of a conversion from In.
type converter[In any, N Number] struct {
	unit, limit *big.Rat
	floats      bool // are involved, so the run's tolerance applies
	exact       func(In) *big.Rat
}

func (c converter[In, N]) model(gen func(*draw.Source) In, convert func(In) (N, error)) props.Model[In, In, N] {
	return props.Model[In, In, N]{
		Name: "conversion", Gen: gen,
		Call: func(_, in In, _ func()) (N, error) { return convert(in) },
		Rules: []props.Rule[In, N]{
			{Law: ConversionExact, Says: "A conversion is within one unit of exact arithmetic.", Needs: "an amount that fits", Check: c.withinOneUnit},
			{Law: ConversionNoWrap, Says: "An amount that is too large saturates or is refused; it does not wrap or become 0.",
				Needs: "an amount that does not fit", OnRefusal: true, Check: c.noWrap},
			{Law: ConversionRoundsUp, Says: "A conversion never gives less than the exact amount.", Claim: true, Check: c.roundsUp},
		},
	}
}

func (c converter[In, N]) want(in In) (units *big.Rat, fits bool) {
	units = new(big.Rat).Quo(c.exact(in), c.unit)
	return units, units.Cmp(c.limit) <= 0
}

// within reports whether the answer lies from lo less below to hi plus 1.
func (c converter[In, N]) within(t *props.Trial[In, N], lo, hi *big.Rat, below float64) bool {
	got := exactly(t.Out)
	if got == nil {
		return false
	}
	atMost := func(a, b *big.Rat, slack float64) bool {
		if size, _ := b.Float64(); c.floats {
			slack += t.Tolerance() * math.Abs(size)
		}
		excess, _ := new(big.Rat).Sub(a, b).Float64()
		return excess <= slack
	}
	return atMost(lo, got, below) && atMost(got, hi, 1)
}

func exactIs(want *big.Rat) string {
	return "the exact answer is " + strings.TrimSuffix(strings.TrimRight(want.FloatString(24), "0"), ".")
}

func (c converter[In, N]) withinOneUnit(t *props.Trial[In, N]) error {
	switch want, fits := c.want(t.In); {
	case !fits:
		return props.ErrNotExercised
	case !c.within(t, want, want, 1):
		return errors.New(exactIs(want))
	}
	return nil
}

func (c converter[In, N]) roundsUp(t *props.Trial[In, N]) error {
	switch want, fits := c.want(t.In); {
	case !fits:
		return props.ErrNotExercised
	case !c.within(t, want, c.limit, 0):
		return errors.New(exactIs(want))
	}
	return nil
}

func (c converter[In, N]) noWrap(t *props.Trial[In, N]) error {
	switch want, fits := c.want(t.In); {
	case fits:
		return props.ErrNotExercised
	case t.Err == nil && !math.IsInf(float64(t.Out), 1) && !c.within(t, c.limit, want, 1):
		return fmt.Errorf("%s, which may saturate at %s", exactIs(want), c.limit.FloatString(0))
	}
	return nil
}

func strict[N Number](t *props.Trial[string, N]) error {
	for _, junk := range []string{t.In + "x", t.In + ",5", "x" + t.In, t.In + ".1.1", "NaN", "Inf"} {
		if got, err := t.Ask(junk); err == nil {
			return fmt.Errorf("%q is read as %v", junk, got)
		}
	}
	return nil
}
