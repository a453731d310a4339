package props

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/saved"
)

// A pickedValue is one of the few values that make up a case.
type pickedValue struct {
	key    string
	encode func() (json.RawMessage, error)
}

// pick draws a value, and returns the function that makes it anew. All that a
// case draws goes through here, so that it can be saved under the key, and be
// taken from there when the generator would no longer give it.
func pick[T any](t *trial, key string, gen generator[T]) (v T, fresh func() T) {
	key = t.prefix + key
	for slices.ContainsFunc(t.picked, func(p pickedValue) bool { return p.key == key }) {
		key += "'"
	}
	redraw := func() {
		start := len(t.Stream.Choices())
		v = gen(t.Source())
		choices := slices.Clip(t.Stream.Choices()[start:])
		fresh = func() T { return gen((*draw.Source)(t.Stream.Replay(choices))) }
	}
	encode := func() (json.RawMessage, error) { return saved.Encode(v, t.ignored) }
	if t.Saved == nil || t.Saved.Values[key] == nil {
		redraw()
	} else if data := t.Saved.Values[key]; engine.Protect(func() error { redraw(); return sameJSON(encode, data) }) != nil {
		fresh = decoder(t, data, gen)
		v = fresh()
	}
	t.picked, t.subjects = append(t.picked, pickedValue{key, encode}), append(t.subjects, v)
	return v, fresh
}

func sameJSON(encode func() (json.RawMessage, error), data json.RawMessage) error {
	got, err := encode()
	var a, b bytes.Buffer
	if err = errors.Join(err, json.Compact(&a, got), json.Compact(&b, data)); err == nil && a.String() != b.String() {
		return errors.New("the values differ")
	}
	return err
}

func decoder[T any](t *trial, data json.RawMessage, gen generator[T]) func() T {
	return func() T {
		v, err := saved.Decode(data, t.ignored, func(i int) T { return gen(draw.NewSource(uint64(i))) })
		if err != nil {
			engine.Abort(err)
		}
		return v
	}
}

// checkReplay says why the trial, which has been drawn, is not the case that was saved.
func (t *trial) checkReplay() error {
	if t.Saved.Values == nil {
		if input := t.printInputsInFull(); !slices.Equal(strings.Split(input, "\n"), t.Saved.Input) {
			return errors.New("it holds no value, and its choices now give another input")
		}
		return nil
	}
	for _, key := range []string{"input", "model", "given"} {
		if t.Saved.Values[key] != nil && !slices.ContainsFunc(t.picked, func(p pickedValue) bool { return p.key == key }) {
			return fmt.Errorf("it holds a value for %q, which this suite does not draw", key)
		}
	}
	return nil
}

func cannotReplay(s *engine.Saved, cause error) error {
	input := s.Input[:min(len(s.Input), inputLines)]
	return fmt.Errorf("%s cannot be replayed, since the suite or its types have changed: %w\n"+
		"    Keep its input as an ordinary test if it still matters, and delete the file. The input was:\n    %s", s.File, cause, strings.Join(input, "\n    "))
}

// save writes the failures that are new and not waived.
func (r *run) save(failures []*Failure) (warnings []string) {
	for _, f := range failures {
		if r.dir == "" || f.Waiver != "" || f.File != "" {
			continue
		}
		file, err := r.write(f)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the failure of %s was not saved: %v", f.law, err))
			continue
		}
		f.File = file
	}
	return warnings
}

func (r *run) write(f *Failure) (file string, err error) {
	t, err := r.drawOnly(f.origin.Again())
	if err != nil {
		return "", err
	}
	s := engine.Saved{
		Suite: r.plan.name, Law: string(f.law), Input: strings.Split(f.Input, "\n"),
		Choices: stream.Encode(t.Stream.Choices()), Values: map[string]json.RawMessage{},
	}
	for _, picked := range t.picked {
		if s.Values[picked.key], err = picked.encode(); err != nil {
			return "", err
		}
	}
	return s.Write(r.dir)
}
