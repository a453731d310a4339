// Package bounds reads a [props.Shape] for the suites in the packages below props.
package bounds

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// Complete checks a shape, and fills in the defaults that it documents.
func Complete(sh props.Shape) (props.Shape, error) {
	if sh.Max < 0 || sh.MaxItems < 0 {
		return sh, fmt.Errorf("the Shape's Max is %d and its MaxItems %d; neither may be negative", sh.Max, sh.MaxItems)
	}
	if err := laws.Distinct(sh.Resources); err != nil {
		return sh, fmt.Errorf("in the Shape's Resources, %w", err)
	}
	if len(sh.Resources) == 0 {
		sh.Resources = []string{"cpu", "memory", "gpu"}
	}
	sh.Max, sh.MaxItems = cmp.Or(sh.Max, 1<<40), cmp.Or(sh.MaxItems, 24)
	return sh, nil
}

// Amounts draws all, some or none of the resources of a complete shape.
func Amounts(s *draw.Source, sh props.Shape) props.Resources {
	return draw.Map(s, sh.Resources, func(string) int64 { return s.Int64(0, sh.Max) })
}
