package page

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strings"
	"testing"
)

// texts parses a chart as XML and returns its texts.
func texts(t *testing.T, c Chart) []string {
	t.Helper()
	if bytes.Contains(c.SVG(), []byte("NaN")) || bytes.Contains(c.SVG(), []byte("Inf")) {
		t.Errorf("chart %q has a position that is no number", c.Title)
	}
	var found []string
	for d := xml.NewDecoder(bytes.NewReader(c.SVG())); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatalf("chart %q: %v", c.Title, err)
		}
		if data, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(data)) > 0 {
			found = append(found, strings.TrimSpace(string(data)))
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	const s = `"><blink a='1'>&`
	bars := Bars{Title: s, Axis: Axis{Label: s}, Labels: []string{s}, Series: []Series{{s, []float64{1}}}}.Draw()
	lines := Lines{
		Title: s, X: Axis{Label: s}, Marks: []Mark{{1, s}},
		Curves: []Curve{{Name: s, Points: []Point{{0, 0}, {2, 1}}}},
	}.Draw()
	for _, c := range []Chart{bars, lines} {
		if got := slices.DeleteFunc(texts(t, c), func(text string) bool { return text != s }); len(got) != 4 {
			t.Errorf("a chart shows the text %d times, want 4", len(got))
		}
	}
	p := Page{s, s, []Highlight{{s, s}}, []Section{{
		s, s, []string{s}, []Fact{{s, s}}, []Chart{bars, lines},
		[]Table{{s, []Column{{Title: s}}, [][]Cell{{{s, s}}}}}, true,
	}}, s}
	var b strings.Builder
	if err := p.Write(&b); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(b.String(), "<blink") || !strings.Contains(b.String(), "<svg") {
		t.Errorf("text became markup, or a chart became text:\n%s", b.String())
	}
}

func TestChartsTakeAnyNumbers(t *testing.T) {
	for _, values := range [][]float64{
		nil, {0}, {5, 5}, {-3, 2}, {math.NaN(), math.Inf(1)}, {1e-320, 1e308}, {1e-29, 1e29}, {1e20, 1e20 + 1e5}, {0, 5e-324},
	} {
		for _, axis := range []Axis{{}, {Log: true}} {
			var curve Curve
			var labels []string
			for _, v := range values {
				curve.Points, labels = append(curve.Points, Point{v, v}), append(labels, "a\x00\n\xff")
			}
			title := strings.ToLower(fmt.Sprint(values, axis.Log))
			for _, c := range []Chart{
				Lines{Title: title, X: axis, Y: axis, Curves: []Curve{curve}}.Draw(),
				Bars{Title: title, Axis: axis, Labels: labels, Series: []Series{{Values: values}}}.Draw(),
			} {
				if !slices.Contains(texts(t, c), title) {
					t.Errorf("the chart of %v has no title", values)
				}
			}
		}
	}
}

func TestStackShowsItsTotal(t *testing.T) {
	b := Bars{Labels: []string{"x"}, Series: []Series{{"a", []float64{1.25}}, {"b", []float64{2.5}}}, Stacked: true}
	if got := texts(t, b.Draw()); !slices.Contains(got, "3.75") || slices.Contains(got, "1.25") {
		t.Errorf("the chart shows %q", got)
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Axis{}, -0.05, 1, "0 0.2 0.4 0.6 0.8 1"},
		{Axis{Log: true}, 10, 1e5, "10 100 1000 10000 100000"},
		{Axis{Log: true}, 1, 3.2, "1 1.5 2 2.5 3"},
	} {
		var labels []string
		for _, tick := range c.axis.ticks(c.low, c.high) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("from %v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func ExamplePage() {
	chart := Bars{Title: "GPUs in use", Labels: []string{"FGD", "Random"}, Series: []Series{{Values: []float64{95, 86}}}}
	p := Page{Title: "Replay", Sections: []Section{{Title: "Allocation", Charts: []Chart{chart.Draw()}}}}
	var html strings.Builder
	if err := p.Write(&html); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(html.String(), "<svg"), "chart")
	// Output: 1 chart
}
