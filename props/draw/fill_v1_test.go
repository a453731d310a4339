package draw_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	fuzz "github.com/google/gofuzz"

	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/draw/testdata/lock"
	"github.com/schedkern/schedkern/props/draw/testdata/usage"
)

//nolint:unused // only Fill and dump touch the fields
type (
	v1ResourceName string
	v1Stamp        struct{ time.Time }
	v1Fuzzed       struct {
		Known   []int16
		Unknown map[uint8]float32
	}
	// v1Job has a field of each kind that version 1 filled, or passed over.
	v1Job struct {
		Name, queue string
		priority    int32
		bytes       uint64
		share       float64
		wait        time.Duration
		created     time.Time
		started     *v1Stamp
		requests    map[v1ResourceName]int64
		members     map[string]struct{}
		slots       [3]*bool
		ports       []int16
		usage       *usage.Usage
		count       atomic.Int32
		cache       sync.Map
		guard       *lock.Lock
		mu          *sync.Mutex
		fuzzed      v1Fuzzed
		parent      *v1Job
		children    []*v1Job
		extra       struct{ on, _ bool }
	}
)

var _ fuzz.Interface = (*v1Fuzzed)(nil)

func (f *v1Fuzzed) Fuzz(c fuzz.Continue) {
	c.Fuzz(&f.Known)
	c.Fuzz(&f.Unknown)
}

// dump writes all of a value, and no address.
func dump(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return "nil"
		}
		return "&" + dump(v.Elem())
	case reflect.Struct:
		if v.IsZero() {
			return "{}"
		}
		for i := range v.NumField() {
			parts = append(parts, dump(v.Field(i)))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i)))
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			parts = append(parts, dump(entry.Key())+":"+dump(entry.Value()))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprint(v)
	}
	return fmt.Sprintf("%v%s", v.IsZero(), parts)
}

// v1Sources returns a source that replays arbitrary choices, and a random one.
func v1Sources(seed uint64) [2]*draw.Source {
	r := rand.New(rand.NewPCG(seed, 0))
	choices := make([]uint64, 3000)
	for i := range choices {
		choices[i] = r.Uint64()>>r.IntN(64) | uint64(r.IntN(2))
	}
	s := stream.ReplayV1(choices)
	return [2]*draw.Source{(*draw.Source)(s), (*draw.Source)(s.Random(seed))}
}

func v1Digest[T any](gen func(*draw.Source) T) string {
	hash := sha256.New()
	for seed := range uint64(40) {
		for _, s := range v1Sources(seed) {
			fmt.Fprintln(hash, dump(reflect.ValueOf(gen(s))), s.Index(1000))
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// The digests were recorded from the release that wrote version 1. They never change.
func TestVersion1ChoicesGiveTheSameValues(t *testing.T) {
	weight := draw.Field("priority", func(s *draw.Source) int32 { return int32(s.Int(1, 9)) })
	flag := draw.Type(func(s *draw.Source) *bool { return draw.OneOf(s, nil, new(bool)) })
	for _, test := range []struct{ name, got, want string }{
		{"no rule", v1Digest(draw.Fill[*v1Job]()), "f2d942e3cd187490"},
		{"rules", v1Digest(draw.Fill[[]*v1Job](draw.Within(0, 1000), draw.Unique("Name"), draw.Leave("children"), weight, flag)), "f4e0b2a598d28566"},
		{"no nil", v1Digest(draw.Fill[*v1Job](draw.NoNil())), "3d30557f700a2505"},
		{"other generators", v1Digest(func(s *draw.Source) []any {
			names := draw.Shuffled(s, s.Names(1, 5, "cpu", "memory"))
			shares := draw.Map(s, names, func(string) float64 { return s.Float(-1, 1e6) })
			return []any{names, shares, draw.List(s, 1, 9, func(int) int64 { return s.Int64(-5, 1<<40) })}
		}), "0ec86f33dc0bede4"},
	} {
		if test.got != test.want {
			t.Errorf("%s: the digest is %s, want %s", test.name, test.got, test.want)
		}
	}
}

func TestVersion1LeavesZeroWhatItRefused(t *testing.T) {
	type job struct {
		Out    io.Reader
		Hooks  []func()
		Total  *big.Int
		Weight uint8
	}
	got := draw.Fill[job]()((*draw.Source)(stream.ReplayV1([]uint64{7, 1, 1})))
	if !reflect.DeepEqual(got, job{Weight: 7}) {
		t.Errorf("filled %+v", got)
	}
}
