// Measures the page as the browser laid it out, with every fold open and every
// frame shown, and lists what is wrong.
(() => {
  const faults = [], all = (root, selector) => [...root.querySelectorAll(selector)];
  const fault = (e, what) => faults.push(`${e.closest("[id]")?.id}: ${e.textContent.slice(0, 40)} ${what}`);
  const folded = all(document, "details:not([open])"), hidden = all(document, ".frame:not(.current)");
  const reveal = (on) => { folded.forEach((d) => (d.open = on)); hidden.forEach((f) => f.classList.toggle("current", on)); };
  reveal(true);

  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push(`the page is ${page.scrollWidth} wide in a window of ${page.clientWidth}`);
  for (const e of all(document, ".scroll, .sum, .display > div")) {
    if (e.scrollWidth > e.clientWidth + 1) fault(e, `is cut off by ${e.scrollWidth - e.clientWidth}`);
  }

  // Text that a browser did not set as mathematics would stand on one line, at one size.
  const size = (e) => parseFloat(getComputedStyle(e).fontSize);
  for (const e of all(document, "msub, msup, mfrac").filter((e) => e.checkVisibility())) {
    const [a, b] = [...e.children].map((child) => child.getBoundingClientRect());
    const set = e.localName === "mfrac" ? a.bottom <= b.top + 1
      : size(e.children[1]) < size(e) && b.left > a.left && (e.localName === "msub" ? b.bottom > a.bottom - 1 : b.bottom < a.bottom);
    if (!set || e.children.length !== 2 || !a.width || !b.width) fault(e, `is not set as an ${e.localName}`);
  }
  // Firefox would break a formula anywhere, even just before a closing bracket.
  for (const e of all(document, "math")) if (e.getClientRects().length > 1) fault(e, "is broken across lines");

  // A label may lie on the arrow of its own group, and on no other line or label.
  const pen = document.createElement("canvas").getContext("2d"), room = 1;
  function ink(label) {
    pen.font = `${size(label)}px ${getComputedStyle(label).fontFamily}`;
    const { x, width } = label.getBBox(), y = label.y.baseVal[0].value, glyphs = pen.measureText(label.textContent);
    return { label, left: x - room, right: x + width + room, top: y - glyphs.actualBoundingBoxAscent - room, bottom: y + glyphs.actualBoundingBoxDescent + room };
  }
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  function crosses(path, box) {
    const { x, y, width, height } = path.getBBox();
    if (!meet(box, { left: x, right: x + width, top: y, bottom: y + height })) return false;
    for (let along = 0, length = path.getTotalLength(); along <= length; ) {
      const p = path.getPointAtLength(along), away = Math.max(box.left - p.x, p.x - box.right, box.top - p.y, p.y - box.bottom);
      if (away < 0) return true;
      along += Math.max(away, 1);
    }
  }
  for (const svg of new Map(all(document, "svg").filter((e) => e.checkVisibility()).map((e) => [e.innerHTML, e])).values()) {
    const boxes = all(svg, "text:not(.halo)").map(ink), paths = all(svg, "path");
    boxes.forEach((box, k) => {
      const group = box.label.closest("g");
      if (paths.some((path) => !group?.contains(path) && crosses(path, box))) fault(box.label, "touches a line");
      if (boxes.slice(0, k).some((other) => meet(box, other))) fault(box.label, "touches a label");
      if (box.label.matches(".halo + text") && !crosses(group?.querySelector("path") ?? paths[0], box)) fault(box.label, "is off its arrow");
    });
  }
  reveal(false);
  return faults;
})()
