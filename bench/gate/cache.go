package gate

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/schedkern/schedkern/bench/gate/internal/checkout"
	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
)

// A cache is this run's hold on the folder that [Options.Cache] names.
type cache struct {
	lock *os.File
	// base is where the base is exported. A binary holds the paths of its sources,
	// so it can be used again, as can Go's compiled packages, only if they stay the same.
	base    string
	layouts *testbin.Cache
}

// openCache sets r.cache, unless none is wanted or another run has it.
func (r *run) openCache(repoRoot string) error {
	if r.Cache == "" {
		return nil
	}
	// A subfolder, so that nothing of the user's is ever removed.
	dir, err := futureRealPath(filepath.Join(r.Cache, "schedkern-gate"))
	if err != nil {
		return err
	}
	if _, inside := checkout.Within(repoRoot, dir); inside {
		return errors.New("it must be outside the repository")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	lock, err := os.Create(filepath.Join(dir, "lock"))
	if err != nil {
		return err
	}
	if err := tryLock(lock); err != nil {
		fmt.Fprintf(r.Progress, "going on without the cache %s, which another run may be using: %v\n", r.Cache, err)
		return lock.Close()
	}
	r.cache = cache{lock: lock, base: filepath.Join(dir, "base")}
	if r.cache.layouts, err = testbin.OpenCache(filepath.Join(dir, "layouts"), cacheBytes); err != nil {
		return err
	}
	return remove(r.cache.base) // a killed run leaves it
}

// seed is random, except that kept layouts are of use only with the seed that made them.
func (c *cache) seed(commit string) uint32 {
	if c.lock == nil {
		return rand.Uint32()
	}
	return crc32.ChecksumIEEE([]byte(commit))
}

func (c *cache) close() error {
	if c.lock == nil {
		return nil
	}
	return errors.Join(remove(c.base), c.lock.Close())
}

// futureRealPath is realPath for a path whose last parts may not exist yet.
func futureRealPath(path string) (string, error) {
	resolved, err := realPath(path)
	if parent := filepath.Dir(path); errors.Is(err, os.ErrNotExist) && parent != path {
		resolved, err = futureRealPath(parent)
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	return resolved, err
}
