// Command volcano generates the vector routines of package volcanoasm.
package main

import "github.com/schedkern/schedkern/kernels/internal/asmgen/emit"

func main() { emit.File(pour, climb) }
