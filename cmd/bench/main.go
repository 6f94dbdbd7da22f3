//go:build linux

// Bench times polycheck beside its peers, for docs/benchmarks.md.
//
//	go run ./cmd/bench [-peers FOLDER] polynomials|commands|classics [REGEX]
//
// Each side runs on one thread, in a process of its own, and their answers are
// compared. It prints every case, and then each group's geometric mean and worst
// case. It exits 1 if an answer differs or polycheck fails.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
)

func main() {
	cache, _ := os.UserCacheDir()
	peers := flag.String("peers", filepath.Join(cache, "polycheck-peers"), "the `folder` in which the peers are, or will be, installed")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *peers, flag.Arg(0), flag.Arg(1))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, peers, set, pattern string) error {
	chosen, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	drivers := map[string]string{"polynomials": "./cmd/bench/polybench", "commands": "./cmd/polycheck", "classics": ""}
	driver, known := drivers[set]
	if !known {
		return errors.New("name a set: polynomials, commands or classics")
	}
	r, err := newRunner(ctx, peers)
	if err != nil {
		return err
	}
	defer r.close()
	t := newTable(os.Stdout)
	if driver == "" {
		err = r.classics(ctx, chosen, t)
	} else {
		err = r.wide(ctx, set+".py", driver, pattern, t)
	}
	return errors.Join(err, t.summarise())
}
