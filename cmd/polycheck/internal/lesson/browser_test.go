package lesson

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var picture = flag.String("picture", "", "save a picture of the switchboard in this PNG file")

const desktop, phone = 1280, 360

func TestInBrowser(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	t.Run("controls", func(t *testing.T) {
		b := openLesson(browser, t, 4, desktop)
		for _, try := range []func(tab){tryReplay, tryDeadline, tryGallery, trySteppers, trySwitches, tryLetters, tryTape, tryCopies, tryMap, tryDepth} {
			try(b)
		}
		// With every fold open and every frame shown, nothing may widen the page.
		b.do(chromedp.EmulateViewport(phone, 700))
		b.click(`[data-depth="9"]`)
		assert.Equal(t, phone, evaluate[int](b, `document.querySelectorAll(".frame").forEach(f => f.classList.add("current")); document.documentElement.scrollWidth`))
		assert.Zero(t, evaluate[int](b, `[...document.querySelectorAll(".scroll")].filter(e => e.scrollWidth > e.clientWidth).length`), "tables cut off")

		b.do(command(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}))
		assert.Empty(t, b.texts("button, input"))
		assertStill(b)
	})
	t.Run("without JavaScript", func(t *testing.T) {
		b := openLesson(browser, t, 4, phone, command(emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
		assert.Empty(t, b.texts("button, input, .hint"))
		assertStill(b)
		assert.Empty(t, b.texts("#exercises .fold p"))
		b.click("#exercises summary")
		assert.Contains(t, b.text("#exercises .fold p"), "π=(3/5,1/5,1/5)")
	})
}

func command[Params, Result any](c cdp.Command[Params, Result], params Params) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, c, params)
		return err
	})
}

func assertStill(b tab) {
	assert.Equal(b, []string{"3 copies: a contradiction", "4 copies: no contradiction"}, b.texts("#copies .label"))
	assert.Len(b, b.texts("#gallery .tree"), 16)
	assert.Len(b, b.texts("#trajectories tbody tr"), 4)
	assert.Contains(b, b.text("#replay"), "Output")
}

func tryReplay(b tab) {
	b.click(`#replay [data-move="1"]`)
	assert.Equal(b, "Time 1", b.text("#replay .label"))
	b.click(`#replay [data-move="-1"]`)
	b.click(`#replay [data-move="-1"]`)
	assert.Equal(b, "Time 0", b.text("#replay .label"))
	b.click("#replay [data-play]")
	assert.NotEqual(b, "Time 0", b.text("#replay .label"))
	b.press("#replay input", kb.End)
	assert.Equal(b, "Play", b.text("#replay [data-play]"))
	assert.Regexp(b, `^Output \d\.$`, b.text("#replay .frame strong"))
}

func tryDeadline(b tab) {
	shares := func(panel int) string {
		return b.text(fmt.Sprintf("#deadline .panel:nth-child(%d) text:not(.grey)", panel))
	}
	// To finish in three steps, one copy goes 1→2→3 and then to 1 or 2, as 3 to 2. After
	// 3→1 any root makes a tree, and after 3→2 only 2 or 3 does: 3, 5 and 5 in 13.
	assert.Equal(b, "0.231|0.385|0.385", shares(2))
	for _, key := range []string{kb.ArrowRight, kb.PageUp, kb.End} {
		before := shares(2)
		b.press("#deadline input", key)
		assert.Equal(b, "0.600|0.200|0.200", shares(1))
		assert.NotEqual(b, before, shares(2))
	}
}

func tryGallery(b tab) {
	point := func(selector string) {
		x, y := b.centre(selector)
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	}
	lit := func() string {
		return b.text("#gallery .term.lit") + " " + evaluate[string](b, `document.querySelector("#gallery .tree.lit svg").ariaLabel`)
	}
	point(`#gallery .tree[data-tree="15"]`)
	assert.Equal(b, "p24p34p41 2→4, 3→4, 4→1", lit())
	point(`#gallery .term[data-tree="4"]`)
	assert.Equal(b, "p21p32p42 2→1, 3→2, 4→2", lit())
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
	b.press(`#gallery .tree[data-tree="0"]`, kb.ArrowRight)
	assert.Equal(b, "p21p31p42 2→1, 3→1, 4→2", lit())
}

func trySteppers(b tab) {
	b.press("#peeling input", kb.End)
	assert.Contains(b, b.text("#peeling .frame"), "vanishes nowhere")

	var seen []string
	for range 7 {
		b.press(`#induction [data-move="1"]`, kb.Enter)
		seen = append(seen, b.text("#induction .label")+": "+strings.Fields(b.text(".verdict"))[0])
	}
	assert.Equal(b, []string{
		"3 states: a bottleneck: 16", "3 states: a way round: 16", "3 states: the other factor: 16",
		"4 states: a bottleneck: 3", "4 states: a way round: 3", "4 states: the other factor: 3", "4 states: the next edge: 3",
	}, seen)
}

func trySwitches(b tab) {
	outcome := func() []string { return b.texts("#switchboard .outcome > *") }
	b.click("#switchboard button:nth-child(2)")
	assert.Equal(b, "8 of 16 trees survive. The sum is irreducible.", outcome()[0])
	assert.Len(b, b.texts("#switchboard .tree:not(.off)"), 8)

	b.click(`#switchboard [data-edge="3"]`) // p31, which takes y4 back to y3
	assert.Equal(b, []string{"3 of 16 trees survive. The sum splits into 2 irreducible factors.", "p21⋅(p32p42+p32p43+p34p42)"}, outcome())
	assert.Equal(b, "y3", b.text("#switchboard [aria-pressed=true]"))
	if *picture != "" {
		b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0), chromedp.Sleep(time.Second))
		png, err := chromedp.Run(b.ctx, chromedp.Screenshot(chromedp.CSS("#switchboard")))
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(*picture, png, 0o644))
	}
	b.press(`#switchboard [data-edge="0"]`, " ")
	assert.Contains(b, outcome()[0], "No tree survives")
}

func tryLetters(b tab) {
	assert.Equal(b, "from 1|hold|α|α|α", b.text("#letters tbody tr:first-child td"))
	b.click(`#letters [data-frame="0"]`)
	assert.Equal(b, "from 1|hold|p12|p13|p14", b.text("#letters tbody tr:first-child td"))
}

func tryTape(b tab) {
	totals := func() string { return b.text("#trajectories tfoot td") }
	assert.Equal(b, "5|3|2", totals())
	b.click("#trajectories tbody tr:last-child button:last-child") // the last copy no longer returns
	assert.Equal(b, "5|2|3", totals())
	b.press("#trajectories tbody tr:first-child button:nth-child(3)", kb.Enter) // a longer hold at 1
	assert.Equal(b, "111223", strings.Join(b.texts("#trajectories tbody tr:first-child button"), ""))
	assert.Equal(b, "5|2|3", totals())
}

func tryCopies(b tab) {
	var seen []string
	for _, key := range []string{kb.Home, kb.ArrowRight, kb.ArrowRight, kb.ArrowRight, kb.ArrowRight} {
		b.press("#copies input", key)
		seen = append(seen, b.text("#copies .label"))
	}
	assert.Equal(b, []string{
		"1 copy: a contradiction", "2 copies: a contradiction", "3 copies: a contradiction", "4 copies: no contradiction", "5 copies: no contradiction",
	}, seen)
}

func tryMap(b tab) {
	b.click(`#map svg a[href="#lemma-5.3"]`)
	assert.Equal(b, "Too few copies", b.text(":target > h3"))
}

func tryDepth(b tab) {
	reasons := func() int { return len(b.texts(".because")) }
	usual := reasons()
	b.click(`[data-depth="0"]`)
	assert.Zero(b, reasons())
	b.press(".proof summary", kb.Enter)
	assert.Equal(b, 1, reasons())
	b.click(`[data-depth="9"]`)
	assert.Greater(b, reasons(), usual)
	b.click(`[data-depth="1"]`)
	assert.Equal(b, usual, reasons())
}
