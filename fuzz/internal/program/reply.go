package program

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/files/strictjson"
)

func parseReply(line []byte, request corpora.Case) ([]byte, error) {
	reply, err := corpora.Parse(line)
	if err != nil {
		if spoilt, ok := parseSpoilt(line); ok {
			reply, err = spoilt, nil
		}
	}
	switch {
	case err != nil:
	case reply.Kernel != request.Kernel || reply.ID != request.ID:
		err = errors.New(`its "kernel" and "id" are not the request's`)
	case reply.Out == nil:
		err = errors.New(`the key "out" is missing`)
	default:
		return reply.Out, nil
	}
	return nil, fmt.Errorf("printed a line that is not the reply (%w); logs belong on standard error\n  it printed: %q", err, strictjson.Abridge(line))
}

// notANumber matches what common JSON writers print for NaN and infinity.
var notANumber = regexp.MustCompile(`([:,\[]\s*)([-+]?(?i:nan|inf|infinity))\b`)

// parseSpoilt reads a reply that is sound but for NaN, a repeated key or bad
// UTF-8 within its "out". That is a wrong answer, to be shrunk, rather than
// noise. NaN is passed on as text.
func parseSpoilt(line []byte) (reply corpora.Case, ok bool) {
	line = notANumber.ReplaceAll(line, []byte(`$1"$2"`))
	var lax struct {
		Out jsontext.Value `json:"out"`
	}
	if json.Unmarshal(line, &lax, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil || lax.Out == nil {
		return reply, false
	}
	reply, err := corpora.Parse(bytes.Replace(line, lax.Out, []byte("{}"), 1))
	reply.Out = []byte(lax.Out)
	return reply, err == nil
}
