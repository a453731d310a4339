package inspect

import (
	"context"
	"log/slog"
	"math"
	"math/big"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// The file was recorded from the release that wrote version 1. It must not be renewed.
func TestPrintV1(t *testing.T) {
	want, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	if got := printedAsV1(); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func printedAsV1() string {
	type member struct {
		name   string
		others map[*member]struct{}
		list   []*member
	}
	type atomics struct {
		n  atomic.Int32
		on atomic.Bool
		p  atomic.Pointer[int]
		v  atomic.Value
		m  sync.Map
	}
	type odd struct {
		mu  sync.Mutex
		log *slog.Logger
		f   func()
		c   chan int
		x   any
		z   complex64
		t   time.Time
		_   int
		ctx context.Context
	}
	type wide struct {
		A, B, C, D, E int
		F             any
		G             struct{ X, Y int }
		H             [2]int
		I             big.Int
		J             complex128
	}
	a, b := &member{name: "a"}, &member{name: "b"}
	a.others, a.list = map[*member]struct{}{a: {}, b: {}}, []*member{a, b}
	b.others, b.list = a.others, a.list
	set := new(atomics)
	set.n.Store(3)
	set.on.Store(true)
	set.p.Store(new(int))
	set.v.Store(int64(4))
	set.m.Store("k", 1.0)
	set.m.Store(2, a)
	long, one := make([]int, 60), 1
	return strings.Join([]string{
		PrintV1(a), PrintV1(a.others), PrintV1(set), PrintV1(new(atomics)), PrintV1(new(odd)),
		PrintV1(&odd{mu: sync.Mutex{}, ctx: context.Background(), log: slog.Default(), f: func() {}, c: make(chan int), x: slog.Default(), z: 1i, t: time.Unix(5, 0).UTC()}),
		PrintV1(wide{F: 0, I: *big.NewInt(0)}), PrintV1(wide{F: uint8(1), G: struct{ X, Y int }{Y: 1}, H: [2]int{0, 1}}),
		PrintV1([][]int{long, long, nil}), PrintV1(strings.Repeat("é", 200)),
		PrintV1([]any{nil, (*int)(nil), &one, &one, float32(0.1), math.Inf(-1), []byte("a"), func() {}, &struct{}{}, &struct{}{}}),
		PrintV1([]any{big.NewFloat(1.0 / 3), big.NewRat(1, 3), netip.Addr{}, netip.IPv6Loopback(), time.UTC}),
		PrintV1(map[*member]int{{name: "x"}: 2, {name: "x"}: 1, nil: 0, a: 3}),
		PrintV1(map[any]bool{int64(1): true, "s": false, [2]int{1, 2}: true, 10: true}),
		PrintV1([]*sync.Mutex{{}, nil}), PrintV1([]context.Context{context.Background(), nil}), PrintV1[error](nil),
	}, "\n") + "\n"
}
