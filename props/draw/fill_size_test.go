package draw_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/draw/testdata/resource"
)

func mustBeSmall[T any](t *testing.T, rules ...draw.Rule) {
	t.Helper()
	gen, total, most := draw.Fill[T](rules...), 0, 0
	for seed := range uint64(samples) {
		s := stream.Random(seed, "", 0)
		gen((*draw.Source)(s))
		total, most = total+len(s.Choices()), max(most, len(s.Choices()))
	}
	if mean := total / samples; mean < 10 || mean > 600 || most > 4000 {
		t.Errorf("a %T takes %d choices on average, and at most %d", *new(T), mean, most)
	}
}

type (
	tree struct {
		P    int
		Kids [2]*tree
	}
	family struct {
		Parent *family
		Kids   []*family
		Limit  *int
	}
	forest map[string][]forest
)

func TestFilledValuesAreSmall(t *testing.T) {
	mustBeSmall[tree](t)
	mustBeSmall[*tree](t, draw.NoNil())
	mustBeSmall[*family](t)
	mustBeSmall[family](t, draw.NoNil())
	mustBeSmall[forest](t)
	mustBeSmall[[][][][]int](t)
	mustBeSmall[*[100_000]int](t)
	mustBeSmall[*[100_000]*int](t)
	mustBeSmall[[]largePod](t)

	often(t, sample[tree](), map[string]func(tree) bool{"four levels": func(root tree) bool {
		return root.Kids[1] != nil && root.Kids[1].Kids[0] != nil && root.Kids[1].Kids[0].Kids[1] != nil
	}})
	always(t, sample[*family](draw.NoNil()), map[string]func(*family) bool{"nil only deep within": func(f *family) bool {
		for f = f.Parent.Parent; f.Parent != nil && f.Limit != nil; {
			f = f.Parent
		}
		return f.Limit != nil
	}})
}

// A largePod has about as many fields as a real one, and the most of them first.
type (
	source struct {
		A, B, C, D *struct{ Path, Key, Mode []string }
	}
	volume    struct{ A, B, C, D, E, F, G, H *source }
	container struct {
		A, B, C   *source
		Resources struct{ Limits, Requests resource.List }
	}
	largePod struct {
		Volumes, More    []volume
		Init, Containers []container
		Phase            string
		Priority         *int32
		Status           struct{ Conditions []string }
	}
)

func TestLargeTypeHasEveryFieldFilled(t *testing.T) {
	pods := sample[*largePod]()
	often(t, pods, map[string]func(*largePod) bool{
		"two containers": func(p *largePod) bool { return len(p.Containers) > 1 },
		"the deepest field": func(p *largePod) bool {
			return slices.ContainsFunc(p.More, func(v volume) bool { return v.H != nil && v.H.D != nil })
		},
	})
	for field, holds := range map[string]func(*largePod) bool{
		"a request": func(p *largePod) bool {
			return len(p.Containers) > 0 && p.Containers[0].Resources.Requests["cpu"].Valid()
		},
		"the priority": func(p *largePod) bool { return p.Priority != nil },
		"the status":   func(p *largePod) bool { return len(p.Status.Conditions) > 0 },
	} {
		if n := count(pods, holds); n < samples/3 {
			t.Errorf("only %d of %d pods have %s", n, samples, field)
		}
	}
}

func TestLargeValueShrinksToTheFieldAtFault(t *testing.T) {
	got := smallest(t, draw.Fill[largePod](), func(p largePod) (string, bool) {
		return fmt.Sprint(p), len(p.Containers) > 0 && p.Containers[0].Resources.Requests["memory"].Thousandths().Sign() > 0
	})
	if want := "{[] [] [] [{<nil> <nil> <nil> {map[] map[memory:{1000  DecimalSI}]}}]  <nil> {[]}}"; got != want {
		t.Errorf("shrank to %s, want %s", got, want)
	}
}
