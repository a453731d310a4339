// Package textfile reads text in the encodings that editors and shells save it in.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/schedkern/schedkern/kernels"
)

// NewReader drops a byte order mark from r, and turns what one marks as UTF-16
// into UTF-8. Other bytes pass unchanged, so that the parser can report them.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll returns the text of r, as [NewReader] gives it. More than limit bytes
// of text, a whole number of MiB, are refused under the limit's name.
func ReadAll(r io.Reader, limitName string, limit int) (string, error) {
	// One growing buffer would need several times the limit before refusing.
	const pieceSize = 1 << 20
	var pieces []string
	text := NewReader(r)
	for size := 0; size <= limit; size += pieceSize {
		var piece strings.Builder
		n, err := io.CopyN(&piece, text, pieceSize)
		pieces = append(pieces, piece.String())
		switch {
		case errors.Is(err, io.EOF) && size+int(n) <= limit:
			return strings.Join(pieces, ""), nil
		case err != nil && !errors.Is(err, io.EOF):
			return "", err
		}
	}
	return "", fmt.Errorf("%w: more than %s (%d MiB)", kernels.ErrTooLarge, limitName, limit>>20)
}
