package props_test

import (
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/props"
)

func TestPrint(t *testing.T) {
	neverTies := props.Comparator[int]{Compare: func(int, int) int { return 1 }}
	for says, option := range map[string]props.Option{
		"\n\n1s\n":                 props.Print(func(items []int) time.Duration { return time.Duration(len(items)) * time.Second }),
		"Print takes a string":     props.Print(func(string) time.Duration { return 0 }),
		"Print failed: panic: ink": props.Print(func(int) time.Duration { panic("ink") }),
	} {
		result := props.Run(t.Context(), neverTies, option, props.Only(props.ComparatorAntisymmetric), props.Cases(20))
		if f := result.Failure(props.ComparatorAntisymmetric); f == nil || f.Input != "a = 0" || !strings.Contains(f.Detail, says) {
			t.Errorf("want the input and %q, got:\n%v", says, result)
		}
	}
}
