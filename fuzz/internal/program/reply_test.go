package program

import (
	"bytes"
	"errors"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
)

// FuzzReply mutates right replies. Each must be noise, or an answer that is
// passed, declined or found wrong, whatever its shape.
func FuzzReply(f *testing.F) {
	var requests []corpora.Line
	for _, family := range catalog.Families() {
		for line, err := range corpora.Vectors(family.Name) {
			if err != nil {
				f.Fatal(err)
			}
			if line.Number%16 == 1 && line.Out != nil {
				var reply bytes.Buffer
				_ = corpora.Write(&reply, corpora.Case{Kernel: line.Kernel, ID: line.ID, Out: line.Out})
				f.Add(uint8(len(requests)), reply.Bytes())
				requests = append(requests, line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, reply []byte) {
		request := requests[int(which)%len(requests)]
		out, err := parseReply(reply, request.Case)
		if err != nil {
			return
		}
		k, in, err := catalog.Parse(request)
		if err != nil {
			t.Fatal(err)
		}
		switch err := family.JudgeAnswer(k, in, "fuzzer", out, nil); {
		case err == nil, errors.Is(err, family.ErrDeclined), errors.As(err, new(*family.Finding)):
		default:
			t.Fatalf("%s: %v", out, err)
		}
	})
}
