package yunikorn_test

import (
	"runtime"
	"testing"

	"github.com/apache/yunikorn-core/pkg/common/resources"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/draw"
)

type vector = *resources.Resource

func amount(r vector, name string) float64 { return float64(r.Resources[name]) }

func TestResource(t *testing.T) {
	props.Test(t, amounts.Vectors[vector]{
		Build: newResource, Amount: amount, Overdraw: true,
		Add: resources.Add, Sub: resources.Sub, Max: resources.ComponentWiseMax, Scale: resources.MultiplyBy,
		Equal: resources.Equals, IsZero: resources.IsZero,
		Less:      func(a, b vector) bool { return resources.StrictlyGreaterThan(b, a) },
		LessEqual: func(a, b vector) bool { return resources.StrictlyGreaterThanOrEquals(b, a) },
		Fits:      func(request, limit vector) bool { return limit.FitIn(request) },
	}, props.Claim(amounts.VectorsAbsentIsZero))
}

func TestResourceAsALimit(t *testing.T) {
	props.Test(t, amounts.Vectors[vector]{
		Build: newResource, Amount: amount, Unlimited: true, Min: resources.ComponentWiseMin,
		Fits: func(request, limit vector) bool { return limit.FitInMaxUndef(request) },
	})
}

func TestParseQuantity(t *testing.T) {
	props.Test(t, amounts.Conversion[resources.Quantity]{Parse: resources.ParseQuantity}, props.Claim(amounts.ConversionStrict))
	props.Test(t, amounts.Conversion[resources.Quantity]{Parse: resources.ParseVCore, Unit: "1m"}, props.Claim(amounts.ConversionStrict))
}

func TestMultiplyBy(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the waived wrap is amd64's")
	}
	roundsTo2To63 := func(p amounts.Product) bool { return float64(p.Amount)*p.Factor == 1<<63 }
	props.Test(t, amounts.Conversion[resources.Quantity]{Multiply: func(n int64, factor float64) (resources.Quantity, error) {
		return resources.MultiplyBy(newResource(props.Resources{"memory": n}), factor).Resources["memory"], nil
	}}, props.WaiveIf(amounts.ConversionExact, "product-wraps", roundsTo2To63), props.WaiveIf(amounts.ConversionNoWrap, "product-wraps", roundsTo2To63))
}

func TestClone(t *testing.T) {
	props.Test(t, props.Copy[vector]{
		Gen:   func(s *draw.Source) vector { return newResource(props.Shape{}.Node(s).Capacity) },
		Clone: vector.Clone,
	})
}
