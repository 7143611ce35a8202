package words

import "testing"

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Number(1234567.8), "1.23457e+06"},
		{Count(1, "row"), "1 row"},
		{Count(0, "row"), "0 rows"},
		{PlusMinus(0.123456, 0.0123), "0.1235 ± 0.012"},
		{Call("Poly", 2, 1.0/3, "x"), "Poly(2, 0.333333, x)"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
