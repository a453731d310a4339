package trace

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A notation is what a file has shown of how it writes numbers. By itself, 96.000
// is 96 in one country and 96000 in another.
type notation struct {
	commaGroups bool // a comma parts thousands, so a point is the decimal mark
	pointGroups bool // the other way round
	pointProven bool // a number has been seen whose point can only be decimal
}

var (
	grouped    = regexp.MustCompile(`^[1-9]\d{0,2}(?:([,.' \x{a0}\x{202f}])\d{3})+$`)
	fractional = regexp.MustCompile(`^([+-]?\d+)(?:([.,])(\d*))?(?:[eE]\+?(\d{1,2}))?$`)
	bothMarks  = regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)\.0+$|^([1-9]\d{0,2}(?:\.\d{3})+),0+$`)
)

func (n *notation) learn(cell string) {
	if !strings.ContainsAny(cell, ".,") {
		return
	}
	mark := cell[strings.LastIndexAny(cell, ".,")]
	isGrouped := grouped.MatchString(cell)
	if isGrouped && strings.Count(cell, string(mark)) == 1 {
		return
	}
	if (mark == ',') == isGrouped {
		n.commaGroups, n.pointProven = true, true
	} else {
		n.pointGroups = true
	}
}

// parse reads a whole number as pandas, R or a spreadsheet writes one.
func (n notation) parse(cell string) (int64, error) {
	if v, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return v, nil
	}
	if cell == "" {
		return 0, errors.New("the cell is empty; want a whole number")
	}
	digits, err := n.plainDigits(cell)
	if err != nil {
		return 0, fmt.Errorf("%.40q %w", cell, err)
	}
	v, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is too large", cell)
	}
	return v, nil
}

func (n notation) plainDigits(cell string) (string, error) {
	if m := bothMarks.FindStringSubmatch(cell); m != nil {
		return onlyDigits(m[1] + m[2]), nil
	}
	if m := grouped.FindStringSubmatch(cell); m != nil {
		switch mark := m[1]; {
		case (mark != "." && mark != ",") || strings.Count(cell, mark) > 1:
			return onlyDigits(cell), nil
		case n.commaGroups == n.pointGroups, mark == "." && !n.pointGroups && !n.pointProven:
			return "", fmt.Errorf("is ambiguous: %q may part thousands or begin a fraction; write plain digits", mark)
		case (mark == ",") == n.commaGroups:
			return onlyDigits(cell), nil
		}
	}
	m := fractional.FindStringSubmatch(cell)
	if m == nil {
		return "", errors.New("is not a number")
	}
	whole, fraction := m[1], m[3]
	shift, _ := strconv.Atoi(m[4])
	if fraction != "" && shift > len(fraction) {
		return "", errors.New("may have lost digits to rounding; write them all")
	}
	fraction += strings.Repeat("0", shift)
	if strings.Trim(fraction[shift:], "0") != "" {
		return "", errors.New("is not a whole number")
	}
	return whole + fraction[:shift], nil
}

func onlyDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
