package entry

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/internal/strictjson"
	"github.com/schedkern/schedkern/kernels"
)

type refusalOut struct {
	Error kernels.Refusal `json:"error"`
}

// marshal returns the answer as the "out" of a case. A NaN or an infinity has none.
func (a Answer[Out]) marshal() ([]byte, error) {
	if a.Refusal != "" {
		return strictjson.Marshal(refusalOut{a.Refusal})
	}
	return strictjson.Marshal(a.Out)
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
