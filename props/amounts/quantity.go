package amounts

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// This file reads and draws amounts in Kubernetes' notation.

// A suffix multiplies a number by a power.
type suffix struct {
	text  string
	power *big.Rat
}

var suffixes = []suffix{
	{"", big.NewRat(1, 1)}, {"m", big.NewRat(1, 1e3)},
	{"k", big.NewRat(1e3, 1)}, {"M", big.NewRat(1e6, 1)}, {"G", big.NewRat(1e9, 1)},
	{"T", big.NewRat(1e12, 1)}, {"P", big.NewRat(1e15, 1)}, {"E", big.NewRat(1e18, 1)},
	{"Ki", big.NewRat(1<<10, 1)}, {"Mi", big.NewRat(1<<20, 1)}, {"Gi", big.NewRat(1<<30, 1)},
	{"Ti", big.NewRat(1<<40, 1)}, {"Pi", big.NewRat(1<<50, 1)}, {"Ei", big.NewRat(1<<60, 1)},
	{"e3", big.NewRat(1e3, 1)}, {"e9", big.NewRat(1e9, 1)}, {"e18", big.NewRat(1e18, 1)},
	{"E6", big.NewRat(1e6, 1)}, {"e-3", big.NewRat(1, 1e3)},
	{"u", big.NewRat(1, 1e6)}, {"n", big.NewRat(1, 1e9)},
}

// parseQuantity returns nil for a text that is no amount.
func parseQuantity(text string) *big.Rat {
	for _, suffix := range suffixes {
		number, found := strings.CutSuffix(text, suffix.text)
		if !found || strings.Trim(number, "0123456789.") != "" {
			continue
		}
		if value, ok := new(big.Rat).SetString(number); ok {
			return value.Mul(value, suffix.power)
		}
	}
	return nil
}

func drawQuantity(s *draw.Source) string {
	if typical.Wanted(s) {
		return strconv.Itoa(s.Int(1, 1000)) + draw.OneOf(s, "", "m", "Mi", "Gi")
	}
	whole := s.Int64(0, draw.OneOf[int64](s, 2000, 2000, math.MaxInt64))
	fraction := draw.OneOf(s, "", "", "", "", "", ".5", ".0", ".1", ".25", ".001", ".0005", ".999")
	suffix := draw.OneOf(s, suffixes...).text
	if !s.Chance(0.8) {
		suffix = ""
	}
	return strconv.FormatInt(whole, 10) + fraction + suffix
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
