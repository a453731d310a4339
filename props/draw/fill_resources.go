package draw

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// resourceNames has the most usual first. YuniKorn calls the CPU vcore.
var resourceNames = []string{"cpu", "memory", "nvidia.com/gpu", "vcore", "pods", "ephemeral-storage", "hugepages-2Mi"}

// resourceName draws the key of a map's entry number i. Most maps start with the
// same few, so that two of them have resources to compare.
func (f *filler) resourceName(i int) string {
	return resourceNames[f.choose(uint64(len(resourceNames)-1), func(b *stream.Bias) uint64 {
		if i < len(resourceNames) && b.Chance(0.6) {
			return uint64(i)
		}
		return b.Uint64N([...]uint64{4, uint64(len(resourceNames))}[b.IntN(2)])
	})]
}

// anyName draws the key of a map that may or may not be one of resources.
func (f *filler) anyName(i int) string {
	if f.Chance(0.6) {
		return f.resourceName(i)
	}
	return f.Name()
}

func isResourceName(t reflect.Type) bool {
	return t.Kind() == reflect.String && strings.HasSuffix(t.Name(), "ResourceName")
}

// resourceKeys returns what draws the keys of the map type t, or nil if they do not
// name resources.
func (p *plan) resourceKeys(t reflect.Type) func(f *filler, i int) string {
	key, value := t.Key(), t.Elem()
	if value.Kind() == reflect.Pointer {
		value = value.Elem()
	}
	switch {
	case key.Kind() != reflect.String, p.types[key] != nil, fillsItself(key):
		return nil
	case isResourceName(key), strings.HasSuffix(value.Name(), "Quantity"), isQuantity(value):
		return (*filler).resourceName
	case !isNumber(value):
		return nil
	case strings.Contains(strings.ToLower(t.Name()+key.Name()), "resource"):
		return (*filler).resourceName
	case key == reflect.TypeFor[string]():
		return (*filler).anyName
	}
	return nil
}

// isQuantity knows a Kubernetes quantity, or one like it, by what it parses.
func isQuantity(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && parserOf(t, "1500m") != nil && parserOf(t, "2Gi") != nil && parserOf(t, plainText) == nil
}

// quantityUnits lists the usual ones twice. Whole numbers come first, to shrink to.
var quantityUnits = []struct {
	suffix string
	worth  int64 // 0 for a thousandth
}{
	{"", 1}, {"m", 0}, {"", 1}, {"m", 0}, {"", 1}, {"m", 0},
	{"k", 1e3}, {"Ki", 1 << 10}, {"M", 1e6}, {"Mi", 1 << 20}, {"Gi", 1 << 30}, {"Gi", 1 << 30},
	{"e9", 1e9}, {"Ti", 1 << 40}, {"Ei", 1 << 60},
}

// quantity draws the text of an amount that Kubernetes allows: from 0 to 2⁶³-1, with
// at most three decimal places.
func (f *filler) quantity() string {
	unit := quantityUnits[f.choose(uint64(len(quantityUnits)-1), func(b *stream.Bias) uint64 {
		if b.Crowded() {
			return 1 // near numbers are near amounts only in one unit
		}
		return b.Uint64N(uint64(len(quantityUnits)))
	})]
	f.bias().Drawing(stream.Amount)
	defer f.bias().Drawing(stream.Other)
	const mostInThousandths = math.MaxInt64 / 1000
	lo := max(f.lo, 0)
	switch {
	case unit.worth > 0:
		if n, ok := f.multiple(unit.worth, lo); ok {
			return strconv.FormatInt(n, 10) + unit.suffix
		}
	case lo <= min(f.hi, mostInThousandths):
		return strconv.FormatInt(f.Int64(lo*1000, min(f.hi, mostInThousandths)*1000), 10) + unit.suffix
	}
	return strconv.FormatInt(f.intIn(0, math.MaxInt64), 10)
}
