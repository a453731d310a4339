package strictjson_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/files/strictjson"
)

func TestMeasure(t *testing.T) {
	for text, want := range map[string]strictjson.Size{
		`7`:                                {},
		`{"a":[1,2],"b":{"c":[1,2,3]}}`:    {Objects: 2, Members: 8, Names: 3, Keys: 2, Items: 3, TopItems: 2},
		`[{"a":1},{"a":1,"b":2,"c":3},[]]`: {Objects: 2, Members: 8, Names: 3, Keys: 3, Items: 3, TopItems: 1},
		`{"a,[{":"\",,{\\","b":0}`:         {Objects: 1, Members: 2, Names: 2, Keys: 2},
		`]},{`:                             {},
		`{"cut\`:                           {Objects: 1, Members: 1, Keys: 1},
	} {
		if got := strictjson.Measure([]byte(text)); got != want {
			t.Errorf("Measure(%s) = %+v, want %+v", text, got, want)
		}
	}
}
