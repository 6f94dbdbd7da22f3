// Polycheck checks Crank and Fill's proofs about interruptible exact sampling
// by exact algebra, and runs the samplers that are possible.
//
// Run "polycheck help" for the commands.
package main

import (
	"os"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/cli"
)

func main() { os.Exit(cli.Main()) }
