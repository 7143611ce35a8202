package dataflags

import "testing"

func TestOptionsBecomeFlagsAndTheUsersTextStays(t *testing.T) {
	const message = `Sheet.csv: "Header(true)" is odd; use Header(false), Ignore("a \"Label\""), Decimal(','), SkipLast(1), ` +
		`Missing(), Separator or OneHot("b")`
	const want = `Sheet.csv: "Header(true)" is odd; use -header no, -ignore "a \"Label\"", -decimal ',', -skip-last 1, ` +
		`-missing "", -separator or OneHot("b")`
	got := Advise(message, "Sheet.csv", func(flag string) bool { return flag != "one-hot" })
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
