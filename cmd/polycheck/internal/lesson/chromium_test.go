package lesson

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

type chromium struct {
	ctx context.Context
	mu  sync.Mutex
	log []string
}

func startChromium(t *testing.T) *chromium {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	options = append(options, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	for _, flag := range strings.Fields(`headless hide-scrollbars disable-gpu disable-quic disable-dev-shm-usage no-first-run
		disable-background-networking disable-component-update disable-sync`) {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, append(options, chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	c := &chromium{ctx: ctx}
	require.NoError(t, chromedp.Listen(ctx, c.hear))
	require.NoError(t, chromedp.Do(ctx))
	return c
}

func (c *chromium) hear(event any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			c.log = append(c.log, e.Request.URL)
		}
	case *log.EventEntryAdded:
		c.log = append(c.log, e.Entry.Text)
	case *runtime.EventExceptionThrown:
		c.log = append(c.log, fmt.Sprint(e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		c.log = append(c.log, "console."+string(e.Type))
	}
}

func (c *chromium) heard() (log []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	log, c.log = c.log, nil
	return log
}

func (c *chromium) visit(address string) error { return chromedp.Do(c.ctx, chromedp.Navigate(address)) }

func (c *chromium) resize(to window) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(to.width), int64(to.height)))
}

func (c *chromium) evaluate(script string) (json.RawMessage, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[json.RawMessage](script, chromedp.EvalAwaitPromise))
}

func (c *chromium) mouse(x, y float64, click bool) error {
	if click {
		return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y))
	}
	return chromedp.Do(c.ctx, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

func (c *chromium) key(key string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(key)) }

// command sends one command of the DevTools protocol.
func command[Params, Result any](t *testing.T, c *chromium, name cdp.Command[Params, Result], params Params) (result Result) {
	t.Helper()
	require.NoError(t, chromedp.Do(c.ctx, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) (err error) {
		result, err = chromedp.Call(ctx, name, params)
		return err
	})))
	return result
}
