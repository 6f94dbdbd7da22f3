// Polycheck checks Crank and Fill's proofs about interruptible exact sampling
// by exact algebra, and runs the samplers that are possible.
//
// Run "polycheck help" for the commands.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/cli"
)

// Collecting garbage from Go's least heap of 4 MB took a fifth of a short run. The ballast
// raises that floor. It is never touched, so it takes no memory itself.
var ballast []byte //nolint:unused // only its size matters

func main() {
	// To allocate it would start a collection, so it waits for the first, which is put off.
	percent := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*int), func(int) {
		ballast = make([]byte, 32<<20)
		debug.SetGCPercent(percent)
	}, 0)
	os.Exit(cli.Main())
}
