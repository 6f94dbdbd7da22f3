// Gen writes the assembly of package modp: see that package's go:generate lines.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/build"
)

// sets has one generator for each assembly file. A file here adds its own.
var sets = map[string]func(){}

func main() {
	name := flag.String("set", "", "the set of kernels to write")
	flag.Parse()
	if sets[*name] == nil {
		log.Fatalf("no set of kernels is called %q", *name)
	}
	build.ConstraintExpr("amd64")
	sets[*name]()
	build.Generate()
}
