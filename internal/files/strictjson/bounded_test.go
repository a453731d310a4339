package strictjson_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/files/strictjson"
)

func TestMarshalWithin(t *testing.T) {
	for _, n := range []int{0, 3, 2000} {
		v := slices.Repeat([]string{strings.Repeat("x", 1000)}, n)
		want, _ := strictjson.Marshal(v)
		if got, err := strictjson.MarshalWithin(v, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d strings at the limit: %d bytes (%v), want %d", n, len(got), err, len(want))
		}
		if _, err := strictjson.MarshalWithin(v, len(want)-1); !errors.Is(err, strictjson.ErrTooLong) {
			t.Errorf("%d strings past the limit: error %v", n, err)
		}
	}
}
