package props

import (
	"fmt"
	"reflect"
)

// Print adds to each failure the input in another form, such as the manifests that
// package k8s makes. T is the type of the input, of the suite's model, or of what
// is [Given]; a case with several values of that type prints the first.
func Print[T any, S fmt.Stringer](convert func(T) S) Option {
	return func(s *settings) {
		s.printers = append(s.printers, func(subjects []any) string {
			for _, subject := range subjects {
				if value, ok := subject.(T); ok {
					return convert(value).String()
				}
			}
			return fmt.Sprintf("(Print takes a %v, but this suite's inputs are %v)", reflect.TypeFor[T](), typesOf(subjects))
		})
	}
}
