package version

import "testing"

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		text              string
		min, last, beyond Version
	}{
		{"0.8.24", Of(0, 8, 24), Of(0, 8, 24), Of(0, 8, 25)},
		{"=0.5.16", Of(0, 5, 16), Of(0, 5, 16), Of(0, 5, 17)},
		{"^0.8.24", Of(0, 8, 24), Of(0, 8, 99), Of(0, 9, 0)},
		{"^ 0.8", Of(0, 8, 0), Of(0, 8, 99), Of(0, 9, 0)},
		{"^1.2.3", Of(1, 2, 3), Of(1, 9, 0), Of(2, 0, 0)},
		{"^0.0.3", Of(0, 0, 3), Of(0, 0, 3), Of(0, 0, 4)},
		{"~0.4.24", Of(0, 4, 24), Of(0, 4, 26), Of(0, 5, 0)},
		{">=0.4.22<0.6.0", Of(0, 4, 22), Of(0, 5, 17), Of(0, 6, 0)},
		{"> 0.7 <= 0.8", Of(0, 8, 0), Of(0, 8, 37), Of(0, 9, 0)},
		{">0.8.23 <0.8.30", Of(0, 8, 24), Of(0, 8, 29), Of(0, 8, 30)},
		{"0.8.x", Of(0, 8, 0), Of(0, 8, 37), Of(0, 9, 0)},
		{"0.8.0 - 0.8.9", Of(0, 8, 0), Of(0, 8, 9), Of(0, 8, 10)},
		{"^0.8.0 || 0.6.12", Of(0, 6, 12), Of(0, 8, 1), Of(0, 9, 0)},
	} {
		r, err := Parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if r.Min() != c.min || !r.Contains(c.last) || !r.Reaches(c.last) || r.Contains(c.beyond) || r.Reaches(c.beyond) {
			t.Errorf("%s was read as %v", c.text, r)
		}
	}
}

func TestNonRangesAreRefused(t *testing.T) {
	for _, text := range []string{"latest", "^", "0.8.1.2", "=>0.8", "0.99999999"} {
		if r, err := Parse(text); err == nil {
			t.Errorf("%s was read as %v", text, r)
		}
	}
}

func TestIntersect(t *testing.T) {
	a, _ := Parse("^0.6.0 || ^0.8.0")
	b, _ := Parse(">=0.6.5 <0.8.4")
	both := a.Intersect(b)
	if both.Min() != Of(0, 6, 5) || both.Contains(Of(0, 7, 0)) || !both.Contains(Of(0, 8, 3)) || both.Reaches(Of(0, 8, 4)) {
		t.Errorf("got %v", both)
	}
}
