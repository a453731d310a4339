package props

import (
	"fmt"
	"reflect"
	"slices"
)

type waiver struct {
	law    Law
	reason string

	// covers, unless nil, says whether the waiver is meant for a part of an
	// input. It must be given a value of the type on.
	covers func(any) bool
	on     reflect.Type
}

// Waive accepts a known defect, for a reason such as a link to its report. The
// law is still checked, and the run fails once it holds, so that the waiver
// does not outlive the defect. It accepts any failure of the law, and so may
// hide a new one; see [WaiveIf].
func Waive(law Law, reason string) Option {
	return func(s *settings) {
		s.waivers = slices.DeleteFunc(s.waivers, func(w *waiver) bool { return w.law == law && w.covers == nil })
		s.waivers = append(s.waivers, &waiver{law: law, reason: reason})
	}
}

// WaiveIf is [Waive] for only the inputs that the defect is about. On all others
// the law must hold. A law may have several such waivers.
//
// T is the type of the input, of the suite's model, or of what is [Given]. A case
// with several values of that type, such as the items of a [Comparator], is
// covered if any is; []T gives those items together.
func WaiveIf[T any](law Law, reason string, covers func(T) bool) Option {
	return func(s *settings) {
		s.waivers = append(s.waivers, &waiver{law, reason, func(v any) bool {
			value, _ := v.(T)
			return covers(value)
		}, reflect.TypeFor[T]()})
	}
}

func (s *settings) isWaived(law Law) bool {
	return slices.ContainsFunc(s.waivers, func(w *waiver) bool { return w.law == law })
}

func (s *settings) isNarrowed(law Law) bool {
	return slices.ContainsFunc(s.waivers, func(w *waiver) bool { return w.law == law && w.covers != nil })
}

// waiverFor returns the waiver, if any, of a law's failure on an input with the given parts.
func (s *settings) waiverFor(law Law, subjects []any) (whole *waiver, _ error) {
	for _, w := range s.waivers {
		switch {
		case w.law != law:
		case w.covers == nil:
			whole = w
		default:
			fitting := slices.DeleteFunc(slices.Clone(subjects), func(v any) bool { return v == nil || !reflect.TypeOf(v).AssignableTo(w.on) })
			if len(fitting) == 0 {
				return nil, fmt.Errorf("the waiver of %s takes a %v, but this suite's inputs are %v", law, w.on, typesOf(subjects))
			}
			if slices.ContainsFunc(fitting, w.covers) {
				return w, nil
			}
		}
	}
	return whole, nil
}

func typesOf(values []any) (names []string) {
	for _, v := range values {
		names = append(names, fmt.Sprintf("%T", v))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
