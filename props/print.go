package props

import (
	"fmt"
	"reflect"

	"github.com/schedkern/schedkern/internal/engine"
)

// Print adds to each failure its input in another form, such as the manifests that
// package k8s makes. T is as for [WaiveIf]. Of several values of that type, the
// first is printed; []T gives the items of a [Comparator] together.
func Print[T any, S fmt.Stringer](convert func(T) S) Option {
	printer := func(subjects []any) (text string) {
		for _, subject := range subjects {
			if value, ok := subject.(T); ok {
				// The failure must outlive a fault in its printing.
				if err := engine.Protect(func() error { text = convert(value).String(); return nil }); err != nil {
					return fmt.Sprintf("(Print failed: %v)", err)
				}
				return text
			}
		}
		return fmt.Sprintf("(Print takes a %v, but this suite's inputs are %v)", reflect.TypeFor[T](), typesOf(subjects))
	}
	return func(s *settings) { s.printers = append(s.printers, printer) }
}
