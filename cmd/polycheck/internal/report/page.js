// Connects the controls to what the page already holds. Every sampler run,
// polynomial and factorisation was computed by the program that wrote the page.
"use strict";
document.documentElement.classList.add("js");

const all = (root, selector) => [...root.querySelectorAll(selector)];
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const press = (buttons, chosen) => buttons.forEach((b) => b.setAttribute("aria-pressed", chosen(b)));

// The depth of the proofs. Only "Everything" opens the answers and the asides.
function setUpDepth() {
  const buttons = all(document, "[data-depth]");
  press(buttons, (b) => b.dataset.depth === "1");
  for (const button of buttons) {
    button.onclick = () => {
      for (const d of all(document, "details")) d.open = Number(d.dataset.level ?? 2) < Number(button.dataset.depth);
      press(buttons, (b) => b === button);
    };
  }
  // Paper gets the proofs as they stand on the screen, and the asides too unless an outline was asked for.
  let asides = [];
  addEventListener("beforeprint", () => {
    asides = buttons[0].getAttribute("aria-pressed") === "true" ? [] : all(document, ".aside:not([open])");
    for (const d of asides) d.open = true;
  });
  addEventListener("afterprint", () => asides.forEach((d) => (d.open = false)));
}

// A letter leads to its definition.
function followLetter(event) {
  const definition = event.target.getAttribute("data-href");
  if (!definition) return;
  event.preventDefault(); // or a letter in a claim would fold its reasons
  location.assign(definition);
}

// Slides each keyed shape of a frame from where it was in the frame before.
function glide(frame, before) {
  for (const shape of all(frame, "[data-key]")) {
    const from = before.get(shape.dataset.key), to = shape.getBBox();
    if (!from || !to.width || !to.height) continue;
    const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width}, ${from.height / to.height})`;
    shape.animate({ transform: [start, "none"] }, { duration: 450, easing: "ease-in-out" });
  }
}

function setUpFrames(widget) {
  const frames = all(widget, ".frame"), tabs = all(widget, "[data-frame]"), moves = all(widget, "[data-move]");
  const slider = widget.querySelector("[type=range]"), play = widget.querySelector("[data-play]");
  let current = frames.findIndex((f) => f.classList.contains("current")), timer = null;

  function showControls() {
    press(tabs, (b) => Number(b.dataset.frame) === current);
    // aria-disabled, since a disabled button would drop the keyboard's focus.
    for (const b of moves) b.setAttribute("aria-disabled", !frames[current + Number(b.dataset.move)]);
    if (play) play.textContent = timer ? "Pause" : "Play";
    if (slider) {
      slider.value = current;
      slider.setAttribute("aria-valuetext", frames[current].querySelector(".label").textContent);
    }
  }
  function show(index) {
    const frame = frames[index];
    if (!frame) return;
    const before = new Map(all(frames[current], "[data-key]").map((shape) => [shape.dataset.key, shape.getBBox()]));
    frames[current].classList.remove("current");
    frame.classList.add("current");
    current = index;
    if (!calm.matches) glide(frame, before);
    if (frame.dataset.board) {
      document.getElementById(frame.dataset.board).dispatchEvent(new CustomEvent("switch", { detail: Number(frame.dataset.off) }));
    }
    showControls();
  }
  function pause() {
    clearInterval(timer);
    timer = null;
    showControls();
  }
  const choose = (index) => { pause(); show(index); };

  if (slider) slider.oninput = () => choose(Number(slider.value));
  for (const b of tabs) b.onclick = () => choose(Number(b.dataset.frame));
  for (const b of moves) b.onclick = () => choose(current + Number(b.dataset.move));
  if (play) {
    play.onclick = () => {
      if (timer) return pause();
      timer = setInterval(() => { show(current + 1); if (current === frames.length - 1) pause(); }, 1600);
      show((current + 1) % frames.length);
    };
  }
  showControls();
}

// Ties each tree to its term. The trees are one stop for Tab; arrows move within.
function setUpPointing(board) {
  const trees = all(board, ".tree"), parts = all(board, "[data-tree]");
  function light(chosen) {
    for (const part of parts) {
      const pane = part.parentElement, lit = part.classList.toggle("lit", part.dataset.tree === chosen.dataset.tree);
      if (lit && part !== chosen) pane.scrollTop = part.offsetTop - (pane.clientHeight - part.offsetHeight) / 2;
    }
  }
  // Not pointerenter, which also fires when the keys scroll a tree under a resting mouse.
  for (const part of parts) part.onpointermove = part.onfocus = part.onclick = () => part.classList.contains("lit") || light(part);
  function inRow(tree, others) {
    const row = others.find((t) => t.offsetTop !== tree.offsetTop)?.offsetTop, away = (t) => Math.abs(t.offsetLeft - tree.offsetLeft);
    return others.filter((t) => t.offsetTop === row).sort((a, b) => away(a) - away(b))[0];
  }
  trees.forEach((tree, i) => {
    tree.tabIndex = i === 0 ? 0 : -1;
    tree.onkeydown = (event) => {
      const next = {
        ArrowLeft: trees[i - 1], ArrowRight: trees[i + 1], Home: trees[0], End: trees.at(-1),
        ArrowUp: inRow(tree, trees.slice(0, i).reverse()), ArrowDown: inRow(tree, trees.slice(i)),
      }[event.key];
      if (!next || event.altKey || event.metaKey) return;
      event.preventDefault();
      for (const t of trees) t.tabIndex = t === next ? 0 : -1;
      next.focus({ preventScroll: true });
      next.scrollIntoView({ block: "nearest" });
    };
  });
}

// Sets of edges are bit masks. The page says which edges share a prime factor;
// a factor's terms are then the surviving trees, cut down to its edges.
function setUpSwitches(board) {
  const boxes = all(board, "[data-edge]"), presets = all(board, "button[data-off]"), trees = all(board, ".tree");
  const ways = JSON.parse(board.dataset.factors), longest = 16;
  const sign = (s) => `<math><mi></mi><mo stretchy="false">${s}</mo><mi></mi></math>`; // Firefox gives a lone sign no space
  const term = (edges) => `<math>${boxes.filter((_, i) => edges >> i & 1).map((b) => b.nextElementSibling.innerHTML).join("")}</math>`;
  const arrow = (i) => board.querySelector(`.graph [data-key="${i}"]`);
  let off = 0;

  function factor(terms, alone) {
    const shown = terms.length > longest ? [...terms.slice(0, longest / 2).map(term), `<span>${terms.length - longest / 2} more terms</span>`] : terms.map(term);
    const sum = shown.join(sign("+") + "<wbr>"); // Firefox breaks no line between two formulas
    return `<span class="factor">${alone || terms.length === 1 ? sum : sign("(") + sum + sign(")")}</span>`;
  }
  // Names the polynomial: the nearest of the proof's, and the edges that are off besides.
  function setting() {
    const preset = presets.find((b) => (b.dataset.off & ~off) === 0);
    const besides = boxes.flatMap((_, i) => (off & ~preset.dataset.off) >> i & 1 ? [term(1 << i)] : []);
    if (besides.length === 0) return `This is ${preset.innerHTML}, for ${board.dataset.states} states.`;
    return `This is not ${preset.innerHTML}, but what is left of it without ${besides.length > 4 ? besides.length + " of its edges" : besides.join(", ")}.`;
  }
  function set(mask) {
    off = mask;
    boxes.forEach((box, i) => arrow(i).classList.toggle("off", !(box.checked = !(off >> i & 1))));
    press(presets, (b) => Number(b.dataset.off) === off);
    const left = trees.filter((t) => !t.classList.toggle("off", (t.dataset.edges & off) !== 0)).map((t) => Number(t.dataset.edges));
    const factors = ways[board.dataset.split.charCodeAt(off) - 65].map((edges) => [...new Set(left.map((t) => t & edges))]);
    board.querySelector(".setting").innerHTML = setting();
    for (const t of trees) t.setAttribute("aria-hidden", t.classList.contains("off"));
    board.querySelector(".verdict").textContent = left.length === 0
      ? "No tree survives: some state is cut off from the root, and the sum is 0."
      : (trees.length === 1 ? "The one tree" : `${left.length} of ${trees.length} trees`) + ` ${left.length === 1 ? "survives" : "survive"}. ` +
        (presets.some((b) => Number(b.dataset.off) === off) ? "The sum " : "What is left ") +
        (factors.length === 1 ? "is irreducible." : `splits into ${factors.length} irreducible factors.`);
    board.querySelector(".sum").innerHTML = factors.map((terms) => factor(terms, factors.length === 1)).join(sign("⋅") + "<wbr>");
  }
  boxes.forEach((box, i) => (box.onchange = arrow(i).onclick = () => set(off ^ 1 << i)));
  for (const b of presets) b.onclick = () => set(Number(b.dataset.off));
  board.addEventListener("switch", (event) => set(event.detail));
  set(0);
}

function setUpTape(tape) {
  function show(row, out, into) {
    row.querySelector(".out").textContent = out;
    row.querySelector(".in").textContent = into;
    row.querySelector(".difference").textContent = out - into;
  }
  function count() {
    for (const row of all(tape, ".live tbody tr")) {
      all(row, "button").forEach((cell, time, cells) => {
        const home = cell.textContent === "1", wasHome = time === 0 || cells[time - 1].textContent === "1";
        cell.dataset.step = home === wasHome ? "" : home ? "in" : "out";
        cell.classList.toggle("home", home);
        cell.setAttribute("aria-label", `${cell.dataset.name}: state ${cell.textContent}`);
      });
    }
    for (const part of all(tape, ".live tbody tr, .live tfoot tr")) {
      const steps = (kind) => all(part.closest("tfoot") ? tape : part, `[data-step=${kind}]`).length;
      show(part, steps("out"), steps("in"));
    }
  }
  for (const cell of all(tape, "button")) {
    cell.onclick = () => {
      cell.textContent = (Number(cell.textContent) % Number(tape.dataset.states)) + 1;
      count();
    };
  }
  count();
}

setUpDepth();
all(document, ".board:not(.switched)").forEach(setUpPointing);
all(document, ".board.switched").forEach(setUpSwitches);
all(document, ".frames").forEach(setUpFrames);
all(document, ".tape").forEach(setUpTape);
document.addEventListener("click", followLetter);
