package props

import (
	"reflect"
	"strings"

	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A shownInput is a value that a report of its case prints.
type shownInput struct {
	label   string
	take    func() *snapshot
	printV1 func() string
	drawn   reflect.Type // nil unless the user's generator, or Fill, drew the value
}

// show adds a value that was built from a model to the report of the trial.
func show[T any](t *trial, label string, v T) {
	t.subjects = append(t.subjects, v)
	t.inputs = append(t.inputs, shownInput{
		label:   t.prefix + label,
		take:    func() *snapshot { return take(t, v) },
		printV1: func() string { return inspect.PrintV1(v) },
	})
}

// showDrawn is show for a value that was drawn as it is.
func showDrawn[T any](t *trial, label string, v T) {
	show(t, label, v)
	t.inputs[len(t.inputs)-1].drawn = reflect.TypeFor[T]()
}

// inputLines is about how many lines the inputs of one failure may take together.
const inputLines = 34

// printInputs is for a trial that has been drawn and not run.
func (t *trial) printInputs() (text string, size int) {
	texts, spare := make([]string, len(t.inputs)), inputLines
	for i, input := range t.inputs {
		value := input.take()
		texts[i] = input.label + " = " + value.Lines(max(spare/(len(t.inputs)-i), 1))
		size, spare = size+value.Size(), spare-1-strings.Count(texts[i], "\n")
	}
	return strings.Join(texts, "\n"), size
}

// printInputsInFull gives the text by which a saved failure of version 1 is recognised.
func (t *trial) printInputsInFull() string {
	texts := make([]string, len(t.inputs))
	for i, input := range t.inputs {
		texts[i] = input.label + " = " + input.printV1()
	}
	return strings.Join(texts, "\n")
}
