// Package cli is the polycheck program: a file for each command, and the few
// things that they share.
//
// A command writes results to cmd.OutOrStdout, which is buffered, and notes to
// standard error through note. It returns errFalse when a claim is false, and
// any other error for bad usage, bad input or a limit.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/job"
)

// Exit codes, which outside scripts rely on.
const (
	exitOK          = 0
	exitFalse       = 1
	exitUsage       = 2
	exitInterrupted = 130
	exitTerminated  = 143
)

// errFalse ends a command that has already printed why a claim is false.
var errFalse = errors.New("a claim is false")

// The headings under which help lists the commands.
const (
	groupProofs   = "proofs"
	groupChains   = "chains"
	groupSampling = "sampling"
)

// commands holds a constructor for each command, added by its own file.
var commands []func() *cobra.Command

func register(command func() *cobra.Command) { commands = append(commands, command) }

// interruptGrace is how long a command has to stop by itself after Ctrl-C. One
// that is blocked on a pipe cannot see its context.
const interruptGrace = 500 * time.Millisecond

// Main runs the program on the process's arguments and returns its exit code.
func Main() int {
	terminated, release := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer release()
	ctx, stop := signal.NotifyContext(terminated, os.Interrupt)
	defer stop()
	code := runUntilStopped(ctx)
	if code == exitInterrupted && terminated.Err() != nil {
		return exitTerminated
	}
	return code
}

func runUntilStopped(ctx context.Context) int {
	code := make(chan int, 1)
	go func() { code <- Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr) }()
	select {
	case c := <-code:
		return c
	case <-ctx.Done():
	}
	select {
	case c := <-code:
		return c
	case <-time.After(interruptGrace):
		fmt.Fprintln(os.Stderr, "polycheck: interrupted")
		return exitInterrupted
	}
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	out := bufio.NewWriterSize(stdout, 1<<16)
	root := newRoot()
	root.SetArgs(withSignedExpression(withDefaultCommand(args)))
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if flushErr := out.Flush(); flushErr != nil && (err == nil || errors.Is(err, errFalse)) {
		err = flushErr
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFalse):
		return exitFalse
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "polycheck: interrupted")
		return exitInterrupted
	default:
		tell(stderr, "polycheck: ", job.Respell(err, asFlag))
		return exitUsage
	}
}

// withDefaultCommand reads "polycheck 5" as "polycheck check 5".
func withDefaultCommand(args []string) []string {
	args = append([]string{}, args...) // cobra would take nil to mean os.Args
	first := slices.IndexFunc(args, func(arg string) bool { return arg != "--json" })
	if first >= 0 && regexp.MustCompile(`^-?[0-9]`).MatchString(args[first]) {
		return slices.Insert(args, 0, "check")
	}
	return args
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "polycheck",
		Short: "Exact checks of Crank and Fill's proofs, and exact samplers for Markov chains",
		Long: `polycheck checks, by exact algebra, Crank and Fill's proofs that a Markov chain
on N states that can only be watched has no interruptible exact sampler with
fewer than N copies. It also runs the samplers that are possible.

Exit status: 0 done, and any claim holds; 1 a claim is false; 2 bad usage or
input, or past a limit.`,
		Example: `  polycheck 5                        check every step of the proofs at N=5
  polycheck explain lemma-A.2 4      follow one step with its polynomials
  polycheck stationary weather.csv   the exact stationary law of your chain
  polycheck sample weather.csv -n 5  five exact samples from it`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: groupProofs, Title: "The proofs:"},
		&cobra.Group{ID: groupChains, Title: "Your own chain:"},
		&cobra.Group{ID: groupSampling, Title: "Sampling:"},
	)
	root.SetHelpFunc(printHelp)
	root.SetFlagErrorFunc(usageError)
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}
