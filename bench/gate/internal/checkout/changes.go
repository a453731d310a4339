package checkout

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Change is a file that is not the same in the work tree as in an export.
type Change struct {
	Path    string // from the root, with slashes
	Ignored bool   // git ignores it; it may be a whole folder
	Linked  bool   // it is a symbolic link, or one leads to it or to a folder above it
}

// Changes compares the work tree with the export in dir, but for the folder skip. It
// reads both, since git's own diff trusts the index, which can be told to overlook a file.
func (r Repo) Changes(ctx context.Context, dir, skip string) ([]Change, error) {
	out, err := r.git(ctx, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	ignored := make(map[string]bool)
	for path := range strings.SplitSeq(out, "\x00") {
		ignored[strings.TrimSuffix(path, "/")] = true
	}
	files := make(map[string]bool)
	var linked []string // links, and their targets
	for _, root := range []string{r.Root, dir} {
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
			full := filepath.Join(root, path)
			switch {
			case err != nil || ctx.Err() != nil:
				return errors.Join(err, context.Cause(ctx))
			case d.Name() == ".git" || full == skip:
			case d.Type() == fs.ModeSymlink:
				files[path], linked = true, append(linked, path)
				if target, ok := Within(root, full); ok {
					linked = append(linked, filepath.ToSlash(target))
				}
			case !d.IsDir() || root == r.Root && ignored[path]:
				files[path] = true
			default:
				return nil
			}
			if d.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(files)) {
		before := filepath.Join(dir, path)
		if same(before, filepath.Join(r.Root, path)) {
			continue
		}
		_, absent := os.Lstat(before)
		viaLink := slices.ContainsFunc(linked, func(target string) bool {
			return target == "." || strings.HasPrefix(path+"/", target+"/") || strings.HasPrefix(target, path+"/")
		})
		changes = append(changes, Change{path, ignored[path] && absent != nil, viaLink})
	}
	return changes, nil
}

// same reports whether two files are surely equal, as far as git would keep them.
func same(a, b string) bool {
	x, errX := os.Lstat(a)
	y, errY := os.Lstat(b)
	const kept = fs.ModeType | 0o100
	if errX != nil || errY != nil || x.Mode()&kept != y.Mode()&kept || x.Size() != y.Size() {
		return false
	}
	read := os.ReadFile
	if !x.Mode().IsRegular() {
		read = func(path string) ([]byte, error) {
			target, err := os.Readlink(path)
			return []byte(target), err
		}
	}
	before, errX := read(a)
	after, errY := read(b)
	return errX == nil && errY == nil && bytes.Equal(before, after)
}
