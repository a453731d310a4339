package testbin

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestCacheDropsTheOldestButNeverWhatIsInUse(t *testing.T) {
	dir := t.TempDir()
	var created []string
	get := func(c *Cache, name string) error {
		_, err := c.get(name, 10, func(path string) error {
			created = append(created, name)
			return os.WriteFile(path, make([]byte, 10), 0o666)
		})
		return err
	}
	for i, name := range []string{"c", "b", "a"} { // from old to new
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, make([]byte, 10), 0o666), os.Chtimes(path, time.Time{}, time.Unix(int64(i+1), 0))); err != nil {
			t.Fatal(err)
		}
	}
	c, err := OpenCache(dir, 30)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(get(c, "c"), get(c, "d"), get(c, "a")); err != nil {
		t.Fatal(err)
	}
	if err := get(c, "b"); !errors.Is(err, errFull) {
		t.Errorf("a fourth file: %v", err)
	}
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	if diff := cmp.Diff([]string{"d"}, created); diff != "" || len(left) != 3 {
		t.Errorf("left %v; created:\n%s", left, diff)
	}
}
