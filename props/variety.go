package props

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A variety finds the fields of the user's types that no generated case varied.
// Laws hold trivially on those, which must not pass for a test of them.
type variety struct {
	byType   map[reflect.Type]*inspect.Variety
	hasModel bool // the cases also vary in a model or a sequence of this package
}

func (v *variety) note(t *trial) {
	v.hasModel = v.hasModel || t.isSequence
	for _, input := range t.inputs {
		if input.drawn == nil {
			v.hasModel = true
			continue
		}
		if v.byType[input.drawn] == nil {
			v.byType[input.drawn] = new(inspect.Variety)
		}
		v.byType[input.drawn].Note(input.take())
	}
}

// fewestForVariety is how many cases it takes for a constant field to mean something.
const fewestForVariety = 20

var errOnlyNames = errors.New("nothing but names varied, so the laws were hardly tested")

// conclude returns the paths of the constant fields, and errOnlyNames if that is all but names.
func (v *variety) conclude(cases int) (constant []string, err error) {
	if cases < fewestForVariety {
		return nil, nil
	}
	onlyNames := !v.hasModel
	for typ, fields := range v.byType {
		onlyNames = onlyNames && fields.OnlyNames()
		for _, path := range fields.Constant() {
			constant = append(constant, ownerName(typ)+path)
		}
	}
	if slices.Sort(constant); onlyNames && len(constant) > 0 {
		err = errOnlyNames
	}
	return constant, err
}

func ownerName(typ reflect.Type) string {
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	name, _, _ := strings.Cut(typ.Name(), "[")
	if name == "" {
		return ""
	}
	return name + "."
}

func neverVariedNote(fields []string) string {
	return "never varied, so not tested: " + strings.Join(folded(fields), ", ") +
		"\n    If the function reads such a field, draw it: Gen: draw.Fill[T](draw.Field(name, gen)). If not, name it in props.Ignore."
}

// folded shortens a long list of sorted paths, by counting those that lie deep below one field.
func folded(paths []string) (short []string) {
	const fewPaths, keptSteps = 12, 3
	if len(paths) <= fewPaths {
		return paths
	}
	for len(paths) > 0 {
		steps := strings.SplitAfterN(paths[0], ".", keptSteps+1)
		stem, n := strings.Join(steps[:min(len(steps), keptSteps)], ""), 1
		for len(steps) > keptSteps && n < len(paths) && strings.HasPrefix(paths[n], stem) {
			n++
		}
		if n == 1 {
			short = append(short, paths[0])
		} else {
			short = append(short, fmt.Sprintf("%d fields below %s", n, strings.TrimSuffix(stem, ".")))
		}
		paths = paths[n:]
	}
	return short
}
