package fitstore

import "testing"

type emptyStore struct{ Store }

func TestThereIsAStoreOnlyOnceOneIsInstalled(t *testing.T) {
	if Open() != nil {
		t.Fatal("there is a store from the start")
	}
	Install(func() Store { return emptyStore{} })
	defer opener.Store(nil)
	if Open() == nil {
		t.Error("the store that was installed is not opened")
	}
}
