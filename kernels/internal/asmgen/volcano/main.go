// Command volcano generates the vector routines of package volcanoasm.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	pour()
	climb()
	Generate()
}

func pointer(name string) reg.Register { return Load(Param(name), GP64()) }
