package memo

import (
	"crypto/sha256"
	"os"
	"testing"

	"github.com/kernelbook/kernelbook/internal/methods/fitstore"
	"github.com/kernelbook/kernelbook/internal/testkit"
)

func TestOnlySlowWorkIsKeptAndOnlyWhole(t *testing.T) {
	t.Setenv("GONB_TMP_DIR", t.TempDir())
	s := fitstore.Open()
	entry := func() []byte { return []byte("model") }
	s.Put([]byte("fast"), Slow-1, entry)
	s.Put([]byte("slow"), Slow, entry)
	testkit.Equal(t, "the entries", []string{string(s.Get([]byte("fast"))), string(s.Get([]byte("slow")))}, []string{"", "model"})
	err := os.Truncate(s.(store).path([]byte("slow")), sha256.Size+2)
	if err != nil || s.Get([]byte("slow")) != nil {
		t.Errorf("a part of an entry was returned, or truncating gave %v", err)
	}
}

func TestThereIsNoStoreOutsideANotebookOrWhenItIsOff(t *testing.T) {
	for _, env := range [][2]string{{"", ""}, {t.TempDir(), "off"}, {t.TempDir(), "0"}} {
		t.Setenv("GONB_TMP_DIR", env[0])
		t.Setenv("KERNELBOOK_CACHE", env[1])
		if fitstore.Open() != nil {
			t.Errorf("there is a store with %q", env)
		}
	}
}
