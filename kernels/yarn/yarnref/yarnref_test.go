package yarnref_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

func ExampleCompare() {
	out, _ := yarnref.Compare(yarnref.CompareIn{A: yarnref.App{Used: 4096}, B: yarnref.App{Used: 5120}})
	fmt.Println(out.Order)
	// Output: -1
}

func ExampleOrder() {
	out, _ := yarnref.Order(yarnref.OrderIn{
		Apps: []yarnref.NamedApp{{ID: "a", App: yarnref.App{Seq: 1}}, {ID: "b", App: yarnref.App{Seq: 2, Used: 5}}},
		Events: []yarnref.Event{
			{Op: yarnref.Add, App: ptr.To("a")},
			{Op: yarnref.Add, App: ptr.To("b")},
			{Op: yarnref.Set, App: ptr.To("a"), Used: ptr.To(int64(9))},
			{Op: yarnref.Read},
			{Op: yarnref.Allocated, App: ptr.To("a")},
		},
	})
	fmt.Println(out.Reads, out.Assignment)
	// Output: [[a b]] [b a]
}

func TestLimitOnReads(t *testing.T) {
	id := strings.Repeat("x", yarnref.MaxReadBytes/1024-16)
	add, read := yarnref.Event{Op: yarnref.Add, App: &id}, yarnref.Event{Op: yarnref.Read}
	remove := yarnref.Event{Op: yarnref.Remove, App: &id}
	in := yarnref.OrderIn{
		Apps:   []yarnref.NamedApp{{ID: id}, {App: yarnref.App{Seq: 1}}},
		Events: slices.Concat([]yarnref.Event{add, add}, slices.Repeat([]yarnref.Event{read}, 1024), []yarnref.Event{remove, remove, read}),
	}
	if _, err := yarnref.Order(in); err != nil {
		t.Errorf("at the limit: error %v", err)
	}
	in.Events = append(in.Events, yarnref.Event{Op: yarnref.Add, App: ptr.To("")}, read)
	if _, err := yarnref.Order(in); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("past the limit: error %v", err)
	}
}

func TestLimitOnItems(t *testing.T) {
	apps, events := make([]yarnref.NamedApp, kernels.MaxItems+1), slices.Repeat([]yarnref.Event{{Op: yarnref.Read}}, kernels.MaxItems+1)
	if err := (yarnref.OrderIn{Apps: apps[1:], Events: events[1:]}).CheckForm(); err != nil {
		t.Errorf("at the limit: error %v", err)
	}
	for _, in := range []yarnref.OrderIn{{Apps: apps}, {Events: events}} {
		if err := in.CheckForm(); !errors.Is(err, kernels.ErrTooLarge) {
			t.Errorf("%d applications and %d events: error %v", len(in.Apps), len(in.Events), err)
		}
	}
}

func TestMalformedEvents(t *testing.T) {
	if err := new(yarnref.Op).UnmarshalText([]byte("Add")); err == nil {
		t.Error("an unknown op was decoded")
	}
	for _, event := range []yarnref.Event{{App: ptr.To("")}, {Op: yarnref.Add}, {Op: yarnref.Read, App: ptr.To("")}} {
		in := yarnref.OrderIn{Apps: []yarnref.NamedApp{{}}, Events: []yarnref.Event{event}}
		if _, err := yarnref.Order(in); !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("%+v: error %v", event, err)
		}
	}
}
