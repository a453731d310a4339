package drfref

// A Rule is one version of Volcano's arithmetic. The functions [Share], [Ledger]
// and [Victims] follow [Volcano2020], and its methods of those names follow the rule.
type Rule int

// The rules: that of April 2020, and that of Volcano v1.14.
const (
	Volcano2020 Rule = iota
	Volcano2026
)

// minResource is the least amount that Volcano2026 tells from nothing.
const minResource = 0.1

// ratio is what one resource adds to a share.
func (rule Rule) ratio(held, total float64) float64 {
	switch {
	case rule == Volcano2026 && total < minResource:
		return 0
	case total != 0:
		return held / total
	case held == 0:
		return 0
	default:
		return 1
	}
}

// mayTake reports whether an amount of one resource may be taken from a holding.
func (rule Rule) mayTake(name string, held, amount float64) bool {
	switch {
	case rule == Volcano2026:
		return amount-held < minResource
	case name == memory:
		return amount-held < 10<<20
	default:
		return amount-held < 10 || isScalar(name) && amount <= 10
	}
}
