package course

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kernelbook/kernelbook/kml"
)

// Vec and Kernel shorten the answers in the chapters' tests.
type (
	Vec    = kml.Vec
	Kernel = kml.Kernel[kml.Vec]
)

// verdict returns the message with which Check fails, with its hints, or "".
func verdict(name string, answer any) (message string) {
	defer func() {
		if cause := recover(); cause != nil {
			message = fmt.Sprint(cause)
		}
	}()
	Check(name, answer)
	return ""
}

// answers is what a checker is tested on. F is the signature of the exercise's stub.
type answers[F any] struct {
	right   []F
	wrong   map[string]F // plausible mistakes, by what they get wrong
	secrets []string     // pieces of the solution, which no title, label or hint may hold
}

// test checks that the exercise accepts each right answer, and that it refuses each wrong one
// and some constants, with a message that gives the reader's value and keeps the secrets.
func (a answers[F]) test(t *testing.T, name string) {
	t.Helper()
	if len(a.right) == 0 || len(a.wrong) == 0 || len(a.secrets) == 0 {
		t.Fatal("give a right answer, a wrong one and a secret")
	}
	if os.Getenv(digestVariable) != "" {
		printDigest(t, name, a.right[0])
		return
	}
	for i, answer := range a.right {
		if message := verdict(name, answer); message != "" {
			t.Errorf("right answer %d is refused: %s", i, message)
		}
	}
	wrong := constants[F]()
	maps.Copy(wrong, a.wrong)
	for mistake, answer := range wrong {
		message := verdict(name, answer)
		t.Logf("%s: %s", mistake, message)
		if !strings.Contains(message, "yours is ") {
			t.Errorf("%s: accepted, or refused without the reader's value: %q", mistake, message)
		}
		for _, secret := range a.secrets {
			if strings.Contains(withoutSpaces(message), withoutSpaces(secret)) {
				t.Errorf("%s: the message gives %q away: %s", mistake, secret, message)
			}
		}
	}
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

// constants returns answers that ignore their arguments, if F returns numbers or vectors.
func constants[F any]() map[string]F {
	signature := reflect.TypeFor[F]()
	found := map[string]F{}
	for _, c := range []float64{-1, 0, 0.1, 0.5, 1} {
		var results []reflect.Value
		for result := range signature.Outs() {
			switch result {
			case reflect.TypeFor[float64](), reflect.TypeFor[int]():
				results = append(results, reflect.ValueOf(c).Convert(result))
			case reflect.TypeFor[Vec]():
				results = append(results, reflect.ValueOf(Vec{c, c, c, c}))
			default:
				return found
			}
		}
		constant := reflect.MakeFunc(signature, func([]reflect.Value) []reflect.Value { return results })
		found[fmt.Sprint("the constant ", c)] = constant.Interface().(F)
	}
	return found
}

// blockMean returns the mean of k(a, b) over all a in A and b in B.
func blockMean(k Kernel, A, B []Vec) float64 { return mat.Sum(k.Cross(A, B)) / float64(len(A)*len(B)) }
