package family_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
)

func listOf(n int, item string) string {
	return "[" + item + strings.Repeat(","+item, n-1) + "]"
}

func TestOversizedInputIsRefusedUnread(t *testing.T) {
	// Each input is misspelt at once, so that decoding it is a quick error.
	objects := func(n int) string {
		half := listOf(kernels.MaxItems, "{}")
		return `{"x":` + half + `,"y":` + listOf(n-1-kernels.MaxItems, "{}") + "}"
	}
	toy := toyKernel(slices.Max[[]int64])
	for limit, sides := range map[string][2]string{
		"MaxItems":   {`{"x":` + listOf(kernels.MaxItems, "0") + "}", `{"x":` + listOf(kernels.MaxItems+1, "0") + "}"},
		"MaxObjects": {objects(corpora.MaxObjects), objects(corpora.MaxObjects + 1)},
	} {
		if _, err := toy.Parse([]byte(sides[0])); err == nil || !strings.Contains(err.Error(), "unknown key") {
			t.Errorf("at %s: %v, want it decoded", limit, err)
		}
		in, err := toy.Parse([]byte(sides[1]))
		if err != nil {
			t.Fatalf("past %s: %v", limit, err)
		}
		for _, impl := range []family.Impl{family.Reference, family.Fast} {
			if _, err := in.Eval(impl); !errors.Is(err, kernels.ErrTooLarge) || !strings.Contains(err.Error(), limit) {
				t.Errorf("past %s, %s: %v", limit, impl.Name, err)
			}
		}
		refused := []json.RawMessage{[]byte(`{"error":"too_large"}`)}
		if err := in.Judge(family.Judging{Impls: family.FastImpls(false), Recorded: refused}); err != nil {
			t.Errorf("past %s: %.200v", limit, err)
		}
	}
}
