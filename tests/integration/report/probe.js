// Uses a report's page as a reader would, and leaves what it saw in the body's data-seen.
(async () => {
  /** @param {ParentNode} parent @param {string} selector */
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  /** @param {ParentNode} parent @param {string} selector */
  const one = (parent, selector) => /** @type {SVGPathElement} */ (parent.querySelector(selector));
  /** @param {Element | null} target @param {string} type */
  const send = (target, type) => target?.dispatchEvent(new MouseEvent(type, { bubbles: true }));

  // Headless Chromium has no window as narrow as a phone, so the page is in a frame.
  const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
  await new Promise((loaded) => addEventListener("load", loaded));
  const view = /** @type {Window & typeof globalThis} */ (frame.contentWindow);
  const page = view.document;

  /** @param {Element} inner @param {Element} outer */
  function sticksOut(inner, outer) {
    const [part, whole] = [inner, outer].map((element) => element.getBoundingClientRect());
    return part.width > 0 && (part.left < whole.left - 1 || part.right > whole.right + 1 || part.bottom > whole.bottom + 1);
  }
  const cutOff = [
    ...all(page, "td, th, p, dd, svg").filter((part) => sticksOut(part, page.documentElement)),
    ...all(page, "svg").flatMap((svg) => all(svg, "text").filter((text) => sticksOut(text, svg))),
  ].map((part) => part.textContent);

  const figure = one(page, "figure[data-name$='solved-evaluations']");
  const series = all(figure, ".series");
  const shownLines = () => all(figure, ".line").filter((line) => line.getBoundingClientRect().width > 0).length;
  /** @param {string} label */
  const press = (label) => send(all(figure, "button").find((button) => button.textContent === label) ?? null, "click");

  // With one line left, whatever lies under the pointer there must name it.
  send(one(series[1], ".key"), "dblclick");
  const linesAlone = shownLines();
  figure.scrollIntoView();
  const line = one(series[1], ".line .stroke");
  const point = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM() ?? undefined);
  send(page.elementFromPoint(point.x, point.y), "mouseover");
  const pointedAt = one(figure, "output").textContent;

  press("Show all");
  send(one(series[0], ".key"), "click");
  const linesAfterClick = shownLines();

  let file = new Blob();
  let fileName = "";
  view.URL.createObjectURL = (blob) => ((file = /** @type {Blob} */ (blob)), "#");
  view.HTMLAnchorElement.prototype.click = function () {
    fileName = this.download;
  };
  press("Save SVG");
  const saved = new DOMParser().parseFromString(await file.text(), "image/svg+xml");

  const legend = page.body.appendChild(page.importNode(saved.documentElement, true));
  const firstKey = one(legend, ".key").getBoundingClientRect();
  const keys = all(legend, ".key").map((key) => key.getBoundingClientRect());
  // The first line is the hidden one, so the next must have moved into its place.
  const holeInLegend = one(legend, ".key").transform.baseVal.length === 0 || keys.some((key) => key.top < firstKey.top - 1);
  legend.remove();

  document.body.dataset.seen = JSON.stringify({
    cutOff,
    figuresWithoutLegend: all(page, "figure").filter((each) => !each.querySelector(".key")).length,
    smallestFigure: Math.min(...all(page, "svg").map((svg) => svg.clientHeight)),
    strayElements: all(page, "marquee, img").length,
    lines: series.length,
    linesAlone,
    linesAfterClick,
    secondName: one(series[1], "title").textContent,
    pointedAt,
    fileName,
    holeInLegend,
    savedLines: saved.querySelector("parsererror") ? null : all(saved, ".series").length,
  });
})();
