// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data, making its folder if need be. A
// file that exists keeps its permissions, and a symbolic link stays one. A
// device or pipe, such as /dev/stdout, is written in place.
func Write(path string, data []byte) error {
	old, statErr := os.Stat(path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		// Renaming over a file that the shell appends to would lose what it holds.
		if info, err := stream.Stat(); err == nil && statErr == nil && os.SameFile(old, info) {
			_, err = stream.Write(data)
			return err
		}
	}
	if statErr == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	path = target(path)
	draft, err := writeDraft(path, data)
	if err == nil && statErr == nil {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return blame(path, err)
}

// Check reports why [Write] would fail, so that long work need not be lost to a
// mistyped path. It makes the folder, but leaves the file as it is.
func Check(path string) error {
	if old, err := os.Stat(path); err == nil && old.IsDir() {
		return blame(path, errors.New("is a directory"))
	} else if err == nil && !old.Mode().IsRegular() {
		return nil
	}
	draft, err := writeDraft(target(path), nil)
	_ = os.Remove(draft)
	return blame(path, err)
}

// target follows symbolic links to a file that exists.
func target(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// blame makes an error name the user's file, not the draft.
func blame(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}

// writeDraft writes data to a new file beside path, and returns its name.
func writeDraft(path string, data []byte) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	draft := filepath.Join(filepath.Dir(path), ".draft-"+rand.Text())
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	return draft, cmp.Or(err, f.Sync(), f.Close())
}
