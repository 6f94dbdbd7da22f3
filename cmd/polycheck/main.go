// Polycheck checks Crank and Fill's proofs about interruptible exact sampling
// by exact algebra, and runs the samplers that are possible.
//
// Run "polycheck help" for the commands.
package main

import (
	"os"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/cli"
)

// ballast puts off the first collection of garbage, which took a fifth of a short run.
// It is never touched, so it takes no memory itself.
var ballast []byte //nolint:unused // only its size matters

func main() {
	ballast = make([]byte, 32<<20)
	os.Exit(cli.Main())
}
