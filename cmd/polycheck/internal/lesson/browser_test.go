package lesson

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/proofs"
)

var picture = flag.String("picture", "", "save a picture of the switchboard in this PNG file")

//go:embed testdata/inspect.js
var inspect string

func TestInChromium(t *testing.T) {
	t.Parallel()
	c := startChromium(t)
	all := trials()
	all[2] = []func(tab){tryPlantedFaults}
	all[4] = slices.Insert(all[4], 0, func(b tab) {
		tryScreenReader(b, c)
		tryPrinting(b, c)
	})
	for n := proofs.MinN; n <= MaxN; n++ {
		tryLesson(t, c, n, all[n])
	}
	if *picture != "" {
		t.Run("picture", func(t *testing.T) {
			b := openLesson(t, c, 4, window{laptop.width, 900})
			b.click("#switchboard button")
			require.NoError(t, b.mouse(0, 0, false))
			b.settle()
			png, err := chromedp.Run(c.ctx, chromedp.Screenshot(chromedp.CSS("#switchboard")))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(*picture, png, 0o644))
		})
	}
	t.Run("without JavaScript", func(t *testing.T) {
		command(t, c, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		b := openLesson(t, c, 4, phone)
		assert.Empty(t, b.texts("button, input, .hint"))
		assertStill(b)
		assert.Empty(t, b.texts("#exercises .fold p"))
		b.click("#exercises summary")
		assert.Contains(t, b.text("#exercises .fold p"), "π=(3/5,1/5,1/5)")
	})
}

func TestInFirefox(t *testing.T) {
	t.Parallel()
	f := startFirefox(t)
	for n, list := range trials() {
		tryLesson(t, f, n, list)
	}
}

// trials are what is done in both browsers, by the number of states.
func trials() map[int][]func(tab) {
	return map[int][]func(tab){
		4: {tryReplay, tryDeadline, tryGallery, trySteppers, trySwitches, tryLetters, tryTape, tryCopies, trySymbols, tryLinks, tryDepth},
		5: {tryArrowKeys, tryVerdictInSight},
	}
}

// tryLesson works the controls on a laptop, and then inspects the layout on a phone.
func tryLesson(t *testing.T, in browser, n int, trials []func(tab)) {
	t.Run(fmt.Sprint(n, " states"), func(t *testing.T) {
		b := openLesson(t, in, n, laptop)
		for _, try := range trials {
			try(b)
		}
		require.NoError(t, b.resize(phone))
		assert.Empty(t, faults(b))
	})
}

func faults(b tab) []string { return evaluate[[]string](b, "%s", inspect) }

func tryPlantedFaults(b tab) {
	evaluate[bool](b, `document.body.insertAdjacentHTML("beforeend", %q), true`, `<div id="planted" style="width: 200vw">
		<math><mfrac style="display: flex"><mi>a</mi><mi>b</mi></mfrac></math>
		<svg><path d="M0 20L40 20"/><text x="20" y="25">c</text><text x="90" y="25">d</text><text x="92" y="25">e</text></svg></div>`)
	assert.Regexp(b, "the page is .*ab is not set as an mfrac.*c touches a line.*e touches a label", strings.Join(faults(b), "|"))
	evaluate[bool](b, `document.getElementById("planted").remove(), true`)
}

func tryPrinting(b tab, c *chromium) {
	command(b.T, c, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	defer command(b.T, c, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	assert.Empty(b, b.texts("button, input"))
	assertStill(b)
	printed := func(depth string) (reasons, asides int) {
		const countOpen = `document.querySelectorAll("details[open]").length`
		open := evaluate[int](b, `document.querySelector('[data-depth="%s"]').click(), `+countOpen, depth)
		evaluate[bool](b, `dispatchEvent(new Event("beforeprint"))`)
		reasons, asides = len(b.texts(".because")), len(b.texts(".aside > p"))
		assert.Equal(b, open, evaluate[int](b, `dispatchEvent(new Event("afterprint")), `+countOpen))
		return reasons, asides
	}
	reasons, asides := printed("0")
	assert.Zero(b, reasons+asides)
	most, _ := printed("9")
	reasons, asides = printed("1")
	assert.Positive(b, min(reasons, asides))
	assert.Less(b, reasons, most)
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

func lit(b tab) string {
	return b.text("#gallery .summand.lit") + " " + evaluate[string](b, `document.querySelector("#gallery .tree.lit").ariaLabel`)
}

func tryGallery(b tab) {
	b.point(`#gallery .tree[data-tree="15"]`, false)
	assert.Equal(b, "p24p34p41 2→4, 3→4, 4→1", lit(b))
	b.point(`#gallery .summand[data-tree="4"]`, false)
	assert.Equal(b, "p21p32p42 2→1, 3→2, 4→2", lit(b))
	b.press(`#gallery .tree[data-tree="0"]`, kb.ArrowRight)
	assert.Equal(b, "p21p31p42 2→1, 3→1, 4→2", lit(b))
}

// The trees of 5 states scroll, and so pass under a mouse that rests on them.
func tryArrowKeys(b tab) {
	const perRow = 8
	litTree := func() int {
		return evaluate[int](b, `Number(document.querySelector("#gallery .tree.lit").dataset.tree)`)
	}
	b.point(`#gallery .tree[data-tree="9"]`, false)
	b.press(`#gallery .tree[data-tree="2"]`, slices.Repeat([]string{kb.ArrowDown}, 6)...)
	b.settle()
	assert.Equal(b, 2+6*perRow, litTree())
	assert.True(b, b.inView("#gallery .tree.lit"))
	b.press(":focus", kb.ArrowUp, kb.ArrowLeft)
	assert.Equal(b, 1+5*perRow, litTree())
	b.press(":focus", kb.End)
	assert.Equal(b, 124, litTree())
}

func trySteppers(b tab) {
	b.press("#peeling input", kb.End)
	assert.Contains(b, b.text("#peeling .frame"), "vanishes nowhere")
	b.press("#sieves input", kb.ArrowRight, kb.ArrowRight)
	assert.Contains(b, b.text("#sieves .label"), "second sieve")

	const whole = "This is y5=w1, for 4 states.|16 of 16 trees survive. The sum is irreducible."
	frames := []string{
		"3 states: a way round|" + whole,
		"3 states: the other factor|" + whole,
		"4 states: a bottleneck|This is y3, for 4 states.|3 of 16 trees survive. The sum splits into 2 irreducible factors.",
		"4 states: a way round|This is not y4, but what is left of it without p21.|3 of 16 trees survive. What is left splits into 2 irreducible factors.",
		"4 states: the other factor|This is not y4, but what is left of it without p32, p42.|3 of 16 trees survive. What is left splits into 3 irreducible factors.",
		"4 states: the next edge|This is not y5=w1, but what is left of it without p21, p31.|3 of 16 trees survive. What is left splits into 2 irreducible factors.",
	}
	b.press(`#induction [data-move="1"]`, kb.Enter)
	for _, want := range frames {
		b.press(`#induction [data-move="1"]`, kb.Enter)
		assert.Equal(b, want, b.text("#induction .label, .outcome p"))
	}
	for _, want := range slices.Backward(frames[1 : len(frames)-1]) {
		b.press(`#induction [data-move="-1"]`, kb.Enter)
		assert.Equal(b, want, b.text("#induction .label, .outcome p"))
	}
}

func tryVerdictInSight(b tab) {
	b.press("#induction input", kb.End)
	for range 5 {
		evaluate[bool](b, `document.querySelector("#induction .control").scrollIntoView(), true`)
		assert.True(b, b.inView(".verdict"), b.text("#induction .label"))
		b.press("#induction input", kb.ArrowLeft)
	}
}

func trySwitches(b tab) {
	outcome := func() []string { return b.texts("#switchboard :is(.verdict, .sum)") }
	b.click("#switchboard button:nth-child(2)")
	assert.Equal(b, "8 of 16 trees survive. The sum is irreducible.", outcome()[0])
	assert.Len(b, b.texts("#switchboard .tree:not(.off)"), 8)

	b.click(`#switchboard [data-edge="3"]`) // p31, which takes y4 back to y3
	assert.Equal(b, []string{"3 of 16 trees survive. The sum splits into 2 irreducible factors.", "p21⋅(p32p42+p32p43+p34p42)"}, outcome())
	assert.Equal(b, "y3", b.text("#switchboard [aria-pressed=true]"))
	b.press(`#switchboard [data-edge="0"]`, " ")
	assert.Contains(b, outcome()[0], "No tree survives")
}

func tryLetters(b tab) {
	assert.Equal(b, "from 1|hold|α|α|α", b.text("#letters tbody tr:first-child > *"))
	b.click(`#letters [data-frame="0"]`)
	assert.Equal(b, "from 1|hold|p12|p13|p14", b.text("#letters tbody tr:first-child > *"))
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

func trySymbols(b tab) {
	const letter = `[id="lemma-A.2"] summary.claim [data-href$="-y"]`
	reasons := len(b.texts(".because"))
	for range 2 { // the second time, the address is already the definition's
		b.click(letter)
		assert.Contains(b, b.text(":target"), "yl is what is left of w1")
		assert.True(b, b.inView(":target"))
		assert.Len(b, b.texts(".because"), reasons, "the claim stays unfolded")
	}
}

func tryLinks(b tab) {
	b.click(`#map svg a[href^="#lemma-5.3"]`)
	assert.Contains(b, b.text(":target > .title"), "Lemma 5.3")
	reached := evaluate[[]string](b, `[...document.querySelectorAll("#map svg a")].map(a => a.getAttribute("href"))
		.filter(hash => (location.hash = hash, (%s)(".box:target")))`, inView)
	assert.Len(b, reached, len(proofs.Results()))
}

func tryDepth(b tab) {
	reasons := func() int { return len(b.texts(".because")) }
	assert.True(b, b.inView(".depth"), "the buttons, under contents that stay in place")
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
