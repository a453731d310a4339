// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data, making its folder if need be. A
// file that exists keeps its permissions, and a symbolic link stays one. A
// device or pipe, such as /dev/stdout, is written in place.
func Write(path string, data []byte) error { return WriteAll(File{path, Bytes(data)}) }

// A File is a path and what writes its content.
type File struct {
	Path    string
	Content func(io.Writer) error
}

// Bytes returns the content that is data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// WriteAll is [Write] for files that belong together. After an error, each
// regular file among them is as it was before.
func WriteAll(files ...File) error {
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			_ = os.Remove(d.name)
		}
	}()
	for _, f := range files {
		d, err := stage(f)
		if d.name != "" {
			drafts = append(drafts, d)
		}
		if err != nil {
			return blame(f.Path, err)
		}
	}
	return commit(drafts)
}

// A draft is a file with the new content of the one at target.
type draft struct{ name, target string }

// stage writes a draft of f or, if f cannot be renamed over, f itself.
func stage(f File) (draft, error) {
	old, statErr := os.Stat(f.Path)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		// Renaming over a file that the shell appends to would lose what it holds.
		if info, err := stream.Stat(); err == nil && statErr == nil && os.SameFile(old, info) {
			return draft{}, f.Content(stream)
		}
	}
	if statErr == nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_TRUNC, 0)
		if err != nil {
			return draft{}, err
		}
		return draft{}, cmp.Or(f.Content(device), device.Close())
	}
	d, err := writeDraft(target(f.Path), f.Content)
	if err == nil && statErr == nil {
		err = os.Chmod(d.name, old.Mode().Perm())
	}
	return d, err
}

// commit renames each draft to its target. It sets the old file aside until the
// later drafts are in place too, and puts it back if one of them fails.
func commit(drafts []draft) error {
	if len(drafts) == 0 {
		return nil
	}
	d, later := drafts[0], drafts[1:]
	if len(later) == 0 {
		return blame(d.target, os.Rename(d.name, d.target))
	}
	aside := d.name + ".old"
	asideErr := os.Rename(d.target, aside)
	if asideErr != nil && !errors.Is(asideErr, fs.ErrNotExist) {
		return blame(d.target, asideErr)
	}
	err := blame(d.target, os.Rename(d.name, d.target))
	if err == nil {
		err = commit(later)
	}
	switch {
	case err == nil:
		_ = os.Remove(aside)
	case asideErr == nil:
		_ = os.Rename(aside, d.target)
	default:
		_ = os.Remove(d.target)
	}
	return err
}

// Check reports why [Write] would fail, so that long work need not be lost to a
// mistyped path. It makes the folder, but leaves the file as it is.
func Check(path string) error {
	if old, err := os.Stat(path); err == nil && old.IsDir() {
		return blame(path, errors.New("is a directory"))
	} else if err == nil && !old.Mode().IsRegular() {
		return nil
	}
	d, err := writeDraft(target(path), Bytes(nil))
	_ = os.Remove(d.name)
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

// writeDraft writes content to a new file beside path.
func writeDraft(path string, content func(io.Writer) error) (draft, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return draft{}, err
	}
	name := filepath.Join(filepath.Dir(path), ".draft-"+rand.Text())
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return draft{}, err
	}
	return draft{name, path}, cmp.Or(content(f), f.Sync(), f.Close())
}
