// Package textfile reads text in the encodings that editors and shells save it in.
package textfile

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark from r, and turns what one marks as UTF-16
// into UTF-8. Other bytes pass unchanged, so that the parser can report them.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
