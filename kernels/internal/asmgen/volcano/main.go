// Command volcano generates the vector routines of package volcanoasm.
package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive,staticcheck // avo reads as assembly this way
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	pour()
	climb()
	Generate()
}

func pointer(name string) reg.Register { return Load(Param(name), GP64()) }
