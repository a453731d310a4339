// Package yunikornasm holds the vector routine of package yunikorn.
package yunikornasm

//go:generate go run -C ../../../internal/asmgen ./yunikorn -out ../../yunikorn/internal/yunikornasm/yunikorn_amd64.s

// A Prefix holds the bits of the three greatest of an application's shares that are
// above 0, greatest first, with 0 for any that is lacking. A fourth 0 fills the
// vector.
type Prefix = [4]int64
