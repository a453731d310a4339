package frag

import (
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
)

func TestShortNamesHaveTheirOwnKeys(t *testing.T) {
	names := map[modelKey]string{}
	var extend func(name string)
	extend = func(name string) {
		if other, taken := names[keyOf(name)]; taken || keyOf(name).hashed() {
			t.Fatalf("%q has a hash, or the key of %q", name, other)
		}
		names[keyOf(name)] = name
		for _, next := range []string{"\x00", "\x01", "\xff"} {
			if len(name) < 7 {
				extend(name + next)
			}
		}
	}
	extend("")
}

func TestNamesWithEqualHashesStayApart(t *testing.T) {
	p := check.Must(NewPod(0, 500, 1, longModel))
	table := check.Must(NewTable([]Entry{{p, 1}}))
	n := check.Must(NewNode(0, []int{Whole}, longModel))
	if !p.Accepts(&n) || table.Fragmentation(&n) != 0 {
		t.Error("the model is not accepted")
	}
	n.model = strings.ToLower(longModel) // and the key stays
	if p.Accepts(&n) || table.Fragmentation(&n) != Whole {
		t.Error("another model with the same key is accepted")
	}
}

func TestAPodAcceptsEachOfItsModels(t *testing.T) {
	models := strings.Fields("T4 A10 V100M32 Tesla-T4 G2 G3 Tesla-V100 P100")
	for listed := 1; listed <= len(models); listed++ {
		p := check.Must(NewPod(0, 0, 0, "|"+strings.Join(models[:listed], "||")))
		for i, model := range append(models, "", "|", "T") {
			if n := check.Must(NewNode(0, nil, model)); p.Accepts(&n) != (i < listed) {
				t.Errorf("%q accepts %q: %v", p.Models(), model, p.Accepts(&n))
			}
		}
	}
}
