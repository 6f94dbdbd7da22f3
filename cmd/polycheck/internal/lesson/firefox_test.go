package lesson

// Firefox, driven by the W3C's WebDriver BiDi protocol.

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/websocket"
)

// firefoxSettings keep it off the network, spare it work that no test needs, and
// give it the scroll bars of a phone.
const firefoxSettings = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("app.normandy.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("fission.autostart", false);
user_pref("ui.useOverlayScrollbars", 1);
`

type object = map[string]any

type firefox struct {
	socket *websocket.Conn
	page   string
	log    []string
}

func startFirefox(t *testing.T) *firefox {
	path, profile := program(t, "firefox-esr", "firefox"), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	const origin = "http://localhost"
	cmd := exec.CommandContext(ctx, path, "--headless", "--no-remote", "--offline", "--profile", profile, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	f := new(firefox)
	t.Cleanup(func() {
		if f.socket == nil || f.call("browser.close", object{}, nil) != nil {
			stop()
		}
		_ = cmd.Wait() // how it ends says nothing of the page
		stop()
	})

	lines := bufio.NewScanner(stderr)
	for f.socket == nil {
		require.True(t, lines.Scan(), "Firefox ended before it listened")
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			f.socket, err = websocket.Dial(address+"/session", "", origin)
			require.NoError(t, err)
		}
	}
	go func() {
		for lines.Scan() { // a full pipe would stall it
		}
	}()
	var opened struct{ Context string }
	require.NoError(t, f.call("session.new", object{"capabilities": object{}}, nil))
	require.NoError(t, f.call("browsingContext.create", object{"type": "tab"}, &opened)) // the first tab leaves the focus in the address bar
	f.page = opened.Context
	require.NoError(t, f.call("session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}, "contexts": []string{f.page}}, nil))
	return f
}

// call sends a command, and notes the events that come before its answer.
func (f *firefox) call(method string, params object, result any) error {
	err := websocket.JSON.Send(f.socket, object{"id": 1, "method": method, "params": params})
	for err == nil {
		var m struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct {
				Text    string
				Request struct{ URL string }
			}
		}
		switch err = websocket.JSON.Receive(f.socket, &m); m.Type {
		case "event":
			// It lays out a formula that it has only half read, and complains. inspect.js counts the children instead.
			if !strings.HasPrefix(m.Params.Request.URL, "data:") && !strings.Contains(m.Params.Text, "Incorrect number of children") {
				f.log = append(f.log, m.Params.Text+m.Params.Request.URL)
			}
		case "error":
			return fmt.Errorf("%s: %s", method, m.Message)
		case "success":
			if result == nil {
				return nil
			}
			return json.Unmarshal(m.Result, result)
		}
	}
	return err
}

func (f *firefox) heard() (log []string) {
	log, f.log = f.log, nil
	return log
}

func (f *firefox) visit(address string) error {
	return f.call("browsingContext.navigate", object{"context": f.page, "url": address, "wait": "complete"}, nil)
}

func (f *firefox) resize(to window) error {
	return f.call("browsingContext.setViewport", object{"context": f.page, "viewport": object{"width": to.width, "height": to.height}}, nil)
}

func (f *firefox) evaluate(script string) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	quoted, _ := json.Marshal(script)
	err := f.call("script.evaluate", object{"target": object{"context": f.page}, "awaitPromise": true,
		"expression": fmt.Sprintf("Promise.resolve(eval(%s)).then(JSON.stringify)", quoted)}, &answer)
	if answer.ExceptionDetails != nil {
		return nil, fmt.Errorf("%s, in %s", answer.ExceptionDetails.Text, script)
	}
	return json.RawMessage(answer.Result.Value), err
}

func (f *firefox) act(device string, actions ...object) error {
	return f.call("input.performActions", object{"context": f.page, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) mouse(x, y float64, click bool) error {
	move := object{"type": "pointerMove", "x": x, "y": y}
	if click {
		return f.act("pointer", move, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	return f.act("pointer", move)
}

func (f *firefox) key(key string) error {
	key = cmp.Or(map[string]string{
		kb.Enter: "\ue006", kb.PageUp: "\ue00e", kb.End: "\ue010", kb.Home: "\ue011",
		kb.ArrowLeft: "\ue012", kb.ArrowUp: "\ue013", kb.ArrowRight: "\ue014", kb.ArrowDown: "\ue015",
	}[key], key)
	return f.act("key", object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
}
