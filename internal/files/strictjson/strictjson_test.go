package strictjson_test

import (
	"fmt"
	"testing"

	"github.com/schedkern/schedkern/internal/files/strictjson"
)

func TestMissing(t *testing.T) {
	const whole = `{"nodes":[{"a":1,"b":[]},{"a":0,"b":[2]}]}`
	for given, want := range map[string]string{
		`{"nodes": [{"b":[],"a":1}, {"a":0.0,"b":[2]}]}`: "<nil>",
		`{"nodes":[{"a":1,"b":[]},{"b":[2]}]}`:           `out.nodes[1]: the key "a" is missing`,
	} {
		if got := fmt.Sprint(strictjson.Missing("out", []byte(given), []byte(whole))); got != want {
			t.Errorf("%s: %s, want %s", given, got, want)
		}
	}
}
