package textfile_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/schedkern/schedkern/internal/files/textfile"
	"github.com/schedkern/schedkern/kernels"
)

func TestReadAll(t *testing.T) {
	const limit = 2 << 20
	for _, size := range []int{0, 1, 1 << 20, limit - 1, limit} {
		want := strings.Repeat("abc", limit)[:size]
		if got, err := textfile.ReadAll(strings.NewReader("\ufeff"+want), "Limit", limit); got != want || err != nil {
			t.Errorf("%d bytes: read %d, error %v", size, len(got), err)
		}
	}
	for _, size := range []int{limit + 1, 3 * limit} {
		_, err := textfile.ReadAll(strings.NewReader(strings.Repeat("a", size)), "Limit", limit)
		if !errors.Is(err, kernels.ErrTooLarge) || !strings.Contains(err.Error(), "Limit (2 MiB)") {
			t.Errorf("%d bytes: error %v", size, err)
		}
	}
	if _, err := textfile.ReadAll(iotest.ErrReader(io.ErrClosedPipe), "Limit", limit); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read: error %v", err)
	}
}
