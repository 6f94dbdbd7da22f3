package lesson

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
)

// program finds the first of these programs on PATH. If there is none the test
// is skipped, but never in CI.
func program(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on PATH, and CI must run this test", names[0])
	}
	t.Skipf("install %s to run this test", names[0])
	return ""
}

var lessons sync.Map

// lessonAt builds each size of lesson once.
func lessonAt(t *testing.T, n int) report.Document {
	build, _ := lessons.LoadOrStore(n, sync.OnceValues(func() (report.Document, error) { return Lesson(context.Background(), n) }))
	doc, err := build.(func() (report.Document, error))()
	require.NoError(t, err)
	return doc
}

func written(t *testing.T, doc report.Document, format report.Format) string {
	var b strings.Builder
	require.NoError(t, doc.Write(&b, format))
	return b.String()
}

func startChromium(t *testing.T) context.Context {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range strings.Fields(`headless hide-scrollbars disable-gpu disable-quic disable-dev-shm-usage no-first-run
		disable-background-networking disable-component-update disable-sync`) {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// A tab has a lesson open, from a file. When the test ends it must have logged
// nothing, and asked for nothing but that file.
type tab struct {
	*testing.T
	ctx context.Context
}

func openLesson(browser context.Context, t *testing.T, n, width int, before ...chromedp.Action[chromedp.Void]) tab {
	path := filepath.Join(t.TempDir(), "lesson.html")
	require.NoError(t, os.WriteFile(path, []byte(written(t, lessonAt(t, n), report.HTML)), 0o600))
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()

	ctx, closeTab := chromedp.NewContext(browser)
	var mu sync.Mutex
	var heard []string
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") {
				heard = append(heard, e.Request.URL)
			}
		case *log.EventEntryAdded:
			heard = append(heard, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			heard = append(heard, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *runtime.EventConsoleAPICalled:
			heard = append(heard, "console."+string(e.Type))
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		assert.Equal(t, []string{address}, heard, "requests and console messages")
	})
	b := tab{t, ctx}
	b.do(append(before, chromedp.EmulateViewport(int64(width), 900), chromedp.Navigate(address))...)
	return b
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	require.NoError(b, chromedp.Do(b.ctx, actions...))
}

func evaluate[Result any](b tab, format string, args ...any) Result {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[Result](fmt.Sprintf(format, args...)))
	require.NoError(b, err)
	return result
}

// texts returns the text of each visible element that matches.
func (b tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent.replace(/[\u2062]/g, "").replace(/\u00a0/g, " "))`, selector)
}

func (b tab) text(selector string) string { return strings.Join(b.texts(selector), "|") }

// centre scrolls to an element, and says where it is.
func (b tab) centre(selector string) (x, y float64) {
	b.Helper()
	at := evaluate[[2]float64](b, `{ const e = document.querySelector(%q); e.scrollIntoView({block: "center"});
		const r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2] }`, selector)
	return at[0], at[1]
}

func (b tab) click(selector string) { b.do(chromedp.MouseClickXY(b.centre(selector))) }

func (b tab) press(selector, keys string) {
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}
