package family

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/kernels"
)

type refusalOut struct {
	Error kernels.Refusal `json:"error"`
}

// MaxAnswer is the longest "out", in bytes. A short case can ask for far more, by
// having a long id repeated.
const MaxAnswer = 128 << 20

var errAnswerTooLong = fmt.Errorf("%w: the answer is longer than MaxAnswer (%d) bytes", kernels.ErrTooLarge, MaxAnswer)

// marshal returns the answer as the "out" of a case. A NaN or an infinity has
// none. An answer past [MaxAnswer] turns into a refusal.
func (a *Answer[Out]) marshal() ([]byte, error) {
	if a.Refusal == "" {
		out, err := strictjson.MarshalWithin(a.Out, MaxAnswer)
		if !errors.Is(err, strictjson.ErrTooLong) {
			return out, err
		}
		*a = Answer[Out]{Refusal: kernels.ErrTooLarge, cause: errAnswerTooLong}
	}
	return strictjson.Marshal(refusalOut{a.Refusal})
}

// parseAnswer reads the "out" of a case. A key that is left out is an error, or
// an empty object would pass for every answer that is all zeros.
func parseAnswer[Out any](out []byte) (Answer[Out], error) {
	given, err := strictjson.Unmarshal[map[string]jsontext.Value]("out", out)
	if err != nil {
		return Answer[Out]{}, err
	}
	if _, refused := given["error"]; refused {
		refusal, err := strictjson.Unmarshal[refusalOut]("out", out)
		if err == nil && refusal.Error == "" {
			err = fmt.Errorf("out: %s names no kind of refusal", out)
		}
		return Answer[Out]{Refusal: refusal.Error, cause: refusal.Error}, err
	}
	value, err := strictjson.Unmarshal[Out]("out", out)
	if err != nil {
		return Answer[Out]{}, err
	}
	return Answer[Out]{Out: value}, strictjson.Missing("out", out, encode(value))
}

// mismatch says how got differs from want, beyond the kernel's tolerance.
func (d *Def[In, Out]) mismatch(in In, got, want Answer[Out]) error {
	gotJSON, err := got.marshal()
	if err != nil {
		return err
	}
	wantJSON, err := want.marshal()
	if err != nil {
		return err
	}
	err = differ("out", gotJSON, wantJSON)
	if err != nil && d.Close != nil && got.Refusal == "" && want.Refusal == "" {
		return d.Close(in, got.Out, want.Out)
	}
	return err
}
