package lesson

// What the tests can do with a page, in either browser.

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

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

// A browser has one page open. Its mouse and keys are real input, not events made by a script.
type browser interface {
	visit(address string) error
	resize(to window) error
	evaluate(script string) (json.RawMessage, error)
	mouse(x, y float64, click bool) error
	key(key string) error // a constant of package kb, or a character
	heard() []string      // the requests, errors and console messages since the last call
}

type window struct{ width, height int }

// A laptop's screen is 768 high, of which the browser's own bars take some.
var laptop, phone = window{1366, 650}, window{360, 700}

// A tab has a lesson open, from a file. When the test ends it must have logged
// nothing, and asked for nothing but that file.
type tab struct {
	*testing.T
	browser
}

func openLesson(t *testing.T, in browser, n int, size window) tab {
	path := filepath.Join(t.TempDir(), "lesson.html")
	require.NoError(t, os.WriteFile(path, []byte(written(t, lessonAt(t, n), report.HTML)), 0o600))
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	t.Cleanup(func() {
		assert.Subset(t, []string{address}, in.heard(), "requests and console messages")
	})
	require.NoError(t, in.resize(size))
	require.NoError(t, in.visit(address))
	return tab{t, in}
}

func evaluate[Result any](b tab, format string, args ...any) (result Result) {
	b.Helper()
	value, err := b.evaluate(fmt.Sprintf(format, args...))
	require.NoError(b, err)
	require.NoError(b, json.Unmarshal(value, &result))
	return result
}

// texts returns the text of each visible element that matches.
func (b tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent.replace(/[\u2062]/g, "").replace(/\u00a0/g, " "))`, selector)
}

func (b tab) text(selector string) string { return strings.Join(b.texts(selector), "|") }

// inView tells whether the whole height of an element is shown in the window.
const inView = `selector => { const e = document.querySelector(selector), r = e.getBoundingClientRect();
	return e.checkVisibility() && r.top > -1 && r.bottom < innerHeight + 1 }`

func (b tab) inView(selector string) bool {
	b.Helper()
	return evaluate[bool](b, "(%s)(%q)", inView, selector)
}

// point scrolls to an element, and moves the mouse to its centre.
func (b tab) point(selector string, click bool) {
	b.Helper()
	at := evaluate[[2]float64](b, `{ const e = document.querySelector(%q); e.scrollIntoView({block: "center", inline: "nearest"});
		scrollBy(0, e.getBoundingClientRect().y - innerHeight/2); // Firefox centres a whole drawing, not the link in it
		const r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2] }`, selector)
	require.NoError(b, b.mouse(at[0], at[1], click))
}

func (b tab) click(selector string) { b.point(selector, true) }

func (b tab) press(selector string, keys ...string) {
	b.Helper()
	evaluate[bool](b, `document.querySelector(%q).focus(), true`, selector)
	for _, key := range keys {
		require.NoError(b, b.key(key))
	}
}

// settle waits for the browser to draw, and to notice what has come under the mouse.
func (b tab) settle() {
	evaluate[bool](b, `new Promise(done => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(() => done(true))), 300))`)
}
