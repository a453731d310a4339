package strictjson

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/schedkern/schedkern/internal/memory"
)

// ErrTooLong reports JSON that would pass the limit of [MarshalWithin].
var ErrTooLong = errors.New("the JSON is too long")

// MarshalWithin is [Marshal] for at most limit bytes. A small value can have a
// huge text, by repeating one string, so a long text is measured before it is kept.
func MarshalWithin[T any](v T, limit int) ([]byte, error) {
	m := meter{limit: limit}
	if err := json.MarshalWrite(&m, &v, writeOptions); err != nil {
		return nil, err
	}
	if m.size == len(m.kept) {
		return m.kept, nil
	}
	const copies = 8 // a check holds several answers at once, and each is copied on its way out
	if err := memory.Check(copies * int64(m.size)); err != nil {
		return nil, err
	}
	whole := bytes.NewBuffer(make([]byte, 0, m.size))
	err := json.MarshalWrite(struct{ *bytes.Buffer }{whole}, &v, writeOptions) // a bare Buffer would be grown ahead
	return whole.Bytes(), err
}

// A meter counts what is written, and keeps it for as long as it is short.
type meter struct {
	kept        []byte
	size, limit int
}

const longestKept = 1 << 20

func (m *meter) Write(p []byte) (int, error) {
	if m.size += len(p); m.size > m.limit {
		return 0, ErrTooLong
	}
	if m.size <= longestKept {
		m.kept = append(m.kept, p...)
	}
	return len(p), nil
}
