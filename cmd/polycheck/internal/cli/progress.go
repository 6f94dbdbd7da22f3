package cli

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// progressDelay keeps a quick run free of flicker.
const progressDelay = 400 * time.Millisecond

// A progress shows how far a long run has come, on a terminal only: a bar with
// the time left, or a spinner while the total is not known. It is safe for
// concurrent use. Call done before printing results.
type progress struct {
	done func()

	mu           sync.Mutex
	units, total int64
	what         string
}

func newProgress(cmd *cobra.Command) *progress {
	p := &progress{done: func() {}}
	stderr, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(stderr.Fd())) {
		return p
	}
	ctx, stop := context.WithCancel(cmd.Context())
	var drawing sync.WaitGroup
	drawing.Go(func() { p.draw(ctx, stderr) })
	p.done = func() { stop(); drawing.Wait() }
	return p
}

// report is a job.Progress.
func (p *progress) report(units, total int64, what string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.units, p.total, p.what = units, total, what
}

// draw drops its errors, since a bar that cannot be drawn must not stop the work.
func (p *progress) draw(ctx context.Context, terminal *os.File) {
	var bar *progressbar.ProgressBar
	var length int64
	erase := func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
	defer erase()
	for wait := progressDelay; ; wait = progressDelay / 4 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		p.mu.Lock()
		units, total, what := p.units, p.total, p.what
		p.mu.Unlock()
		if total <= 1 { // a bar of one unit would stand still
			total = -1
		}
		if total != length {
			erase()
			length, bar = total, progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(terminal),
				progressbar.OptionSetWidth(20),
				progressbar.OptionSetSpinnerChangeInterval(0),
			)
		}
		bar.Describe(what)
		_ = bar.Set64(units)
	}
}

// working shows a spinner until the function that it returns is called.
func working(cmd *cobra.Command, what string) (done func()) {
	bar := newProgress(cmd)
	bar.report(0, 0, what)
	return bar.done
}
