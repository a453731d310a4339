package testbin

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// A Cache is a folder of bounded size that keeps layouts from one run to the next.
// Only one process may use it at a time.
type Cache struct {
	dir string

	mu   sync.Mutex
	free int64
	idle []fs.FileInfo // not used by this run, the longest unused first
}

var errFull = errors.New("the cache is full")

// OpenCache opens a folder that holds nothing else, and may take limit bytes.
func OpenCache(dir string, limit int64) (*Cache, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	c := &Cache{dir: dir, free: limit}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		c.idle, c.free = append(c.idle, info), c.free-info.Size()
	}
	slices.SortFunc(c.idle, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return c, nil
}

// get returns the path of a file, which create writes if it is not there yet.
func (c *Cache) get(name string, size int64, create func(path string) error) (string, error) {
	path := filepath.Join(c.dir, name)
	if found, err := c.claim(name, size); found || err != nil {
		return path, err
	}
	partial := filepath.Join(c.dir, "partial-"+name) // in case the run is killed
	if err := create(partial); err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}

// claim marks a file as used by this run, or makes room for it. It never drops
// what this run has used: the next run will ask for the same files in the same order.
func (c *Cache) claim(name string, size int64) (found bool, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = slices.DeleteFunc(c.idle, func(f fs.FileInfo) bool { return f.Name() == name })
	if now := time.Now(); os.Chtimes(filepath.Join(c.dir, name), now, now) == nil {
		return true, nil
	}
	for ; c.free < size; c.idle = c.idle[1:] {
		if len(c.idle) == 0 {
			return false, errFull
		}
		if err := os.Remove(filepath.Join(c.dir, c.idle[0].Name())); err != nil {
			return false, err
		}
		c.free += c.idle[0].Size()
	}
	c.free -= size
	return false, nil
}

func hashFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }() // it was only read
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}
