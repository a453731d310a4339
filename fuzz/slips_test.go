package fuzz_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/fuzz"
)

// A misreading changes one JSON value, found under the given key. Returning nil drops it.
type misreading func(key string, value any) any

// slips are mistakes of the usual kinds, each with a kernel that it harms.
var slips = map[string]struct {
	kernel string
	misreading
}{
	"zero read as absent": {"drf.share", func(_ string, v any) any {
		if v == json.Number("0") {
			return nil
		}
		return v
	}},
	"float32": {"drf.job_order", func(_ string, v any) any {
		if n, ok := v.(json.Number); ok {
			x, _ := n.Float64()
			return float64(float32(min(x, 1e38)))
		}
		return v
	}},
	"int32": {"yarn.compare", func(key string, v any) any {
		if n, ok := v.(json.Number); ok && key == "start" {
			x, _ := strconv.ParseInt(string(n), 10, 64)
			return int32(x)
		}
		return v
	}},
	"at most 8 GPUs": {"frag.amount", func(key string, v any) any {
		if list, ok := v.([]any); ok && key == "gpus" {
			return list[:min(len(list), 8)]
		}
		return v
	}},
	"at most 16 resources": {"drf.share", func(key string, v any) any {
		if vector, ok := v.(map[string]any); ok && key == "total" {
			for _, name := range slices.Sorted(maps.Keys(vector))[min(len(vector), 16):] {
				delete(vector, name)
			}
		}
		return v
	}},
	"weight ignored": {"drf.namespace_order", func(key string, v any) any {
		if key == "weight" {
			return nil
		}
		return v
	}},
}

func misread(data []byte, change misreading) []byte {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var root any
	_ = decoder.Decode(&root)
	data, _ = json.Marshal(walk("", root, change))
	return data
}

func walk(key string, value any, change misreading) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = walk("", v[i], change)
		}
	case map[string]any:
		for name := range v {
			if v[name] = walk(name, v[name], change); v[name] == nil {
				delete(v, name)
			}
		}
	}
	return change(key, value)
}

func TestSlipsAreFoundAndShrunk(t *testing.T) {
	for name, slip := range slips {
		t.Run(name, func(t *testing.T) {
			report, err := fuzz.Check(t.Context(), fuzz.Options{Kernels: slip.kernel, Exec: server(name), Seed: 1, Count: 2000})
			if err != nil {
				t.Fatal(err)
			}
			if len(report.Findings) == 0 || report.Findings[0].Number == nil {
				t.Fatalf("no generated case shows it: %+v", report.Kernels)
			}
			if f := report.Findings[0]; len(f.In) > 400 {
				t.Errorf("shrunk only to %d bytes:\n%v", len(f.In), f)
			}
		})
	}
}
