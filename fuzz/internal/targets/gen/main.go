// Gen writes the native fuzz targets into the current folder.
package main

import (
	"log"

	"github.com/schedkern/schedkern/fuzz/internal/targets"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

func main() {
	for name, text := range targets.Files() {
		if err := atomicfile.Write(name, text); err != nil {
			log.Fatal(err)
		}
	}
}
