// Command frag generates the vector routines of package fragasm. Those for both
// AVX2 and AVX-512 are written once, over the few operations in which the two differ.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// These match the constants of package fragasm that decide the shape of the code.
const (
	blockLanes  = 16
	maxGPUs     = 64
	freeShift   = 21
	tagShift    = 15
	idleColumns = 65
	tickBits    = 12
	cpuBuckets  = 2048
	scoreShift  = 8
	noGPU       = 64
	bucketBits  = 5
	tieLanes    = 8
	maxLevels   = 256
	buckets     = 290
)

func main() {
	flags := flag.NewFlagSet("frag", flag.ExitOnError)
	output := build.NewFlags(flags)
	_ = flags.Parse(os.Args[1:]) // exits on an error

	ctx := build.NewContext()
	ctx.ConstraintExpr("!purego")
	constants := map[uint32]operand.Mem{}
	for _, wide := range []bool{false, true} {
		prepare(&machine{Context: ctx, wide: wide, constants: constants})
		scores(&machine{Context: ctx, wide: wide, constants: constants})
		fragmentations(&machine{Context: ctx, wide: wide, constants: constants})
	}
	gains(&machine{Context: ctx, constants: constants})
	file, err := ctx.Result()
	if err != nil {
		log.Fatal(err)
	}
	file.Includes = append(file.Includes, "go_asm.h")
	os.Exit(build.Main(output.Config(), ctx))
}
