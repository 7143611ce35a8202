package course

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"testing"

	"github.com/kernelbook/kernelbook/internal/tooling/marking"
	"github.com/kernelbook/kernelbook/kml"
)

// digestVariable, when set, makes each checker's test print a digest of the inputs of its right answer.
const digestVariable = "KERNELBOOK_COURSE_DIGESTS"

// fixedObjects holds the exercises whose answer is by nature one object, with nothing to vary.
var fixedObjects = map[string]bool{
	"distance-is-no-kernel": true, // a counterexample, which the checker verifies
	"max-is-no-kernel":      true, // the same
	"spread-by-hand":        true, // two numbers, for the matrix in the task
}

// An answer that remembers the inputs of one seed must meet others under the next.
func TestInputsDependOnTheSeed(t *testing.T) {
	if os.Getenv(digestVariable) != "" {
		t.Skip("this process was started to print digests")
	}
	first, again, second := digests(t, "1"), digests(t, "1"), digests(t, "2")
	for name := range exercises {
		switch {
		case first[name] == "" || first[name] != again[name]:
			t.Errorf("%s: its inputs are not recorded, or differ under one seed", name)
		case fixedObjects[name] && first[name] != second[name]:
			t.Errorf("%s: its inputs vary, so take it out of fixedObjects", name)
		case !fixedObjects[name] && first[name] == second[name]:
			t.Errorf("%s: its answer gets the same inputs under two seeds; add trials drawn from p", name)
		}
	}
}

// digests returns the digest of each exercise's inputs. It runs the tests in another process, because
// package proof reads its seed only once.
func digests(t *testing.T, seed string) map[string]string {
	t.Helper()
	command := exec.CommandContext(t.Context(), kml.Must(os.Executable()), "-test.run=^Test")
	command.Env = append(os.Environ(), digestVariable+"=1", marking.SeedVariable+"="+seed)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("under seed %s: %v\n%s", seed, err, output)
	}
	found := map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^digest (\S+) (\w+)$`).FindAllStringSubmatch(string(output), -1) {
		found[match[1]] = match[2]
	}
	return found
}

// printDigest checks a right answer, and prints a digest of all the arguments that it was given.
func printDigest(t *testing.T, name string, answer any) {
	t.Helper()
	hash, function := sha256.New(), reflect.ValueOf(answer)
	recorder := reflect.MakeFunc(function.Type(), func(arguments []reflect.Value) []reflect.Value {
		for _, argument := range arguments {
			writeContents(hash, argument)
		}
		return function.Call(arguments)
	})
	if message := verdict(name, recorder.Interface()); message != "" {
		t.Errorf("the right answer is refused: %s", message)
	}
	fmt.Printf("digest %s %x\n", name, hash.Sum(nil))
}

// writeContents writes the numbers and strings in v, but no address, which would differ from run to run.
func writeContents(w io.Writer, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		writeContents(w, v.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			writeContents(w, v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			writeContents(w, v.Field(i))
		}
	case kind == reflect.String || v.CanInt() || v.CanUint() || v.CanFloat():
		_, _ = fmt.Fprintln(w, v)
	}
}
