// Uses the replay in the frame as the list `actions` says, and writes down what each action left.
window.onload = async () => {
  const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
  const page = /** @type {Document} */ (frame.contentDocument);
  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (page.getElementById(id));
  /** @param {string} selector */
  const all = (selector) => [...page.querySelectorAll(selector)];
  /** @param {Element} element */
  const box = (element) => element.getBoundingClientRect();
  /** @param {Element} element */
  const isOnScreen = (element) =>
    box(element).right <= frame.clientWidth && box(element).bottom <= frame.clientHeight;

  /** @param {string} action `#id` clicks, `wait` lets five seconds pass, and anything else is a key. */
  async function perform(action) {
    if (action === "wait") return new Promise((resolve) => setTimeout(resolve, 5000));
    if (action.startsWith("#")) {
      byId(action.slice(1)).focus();
      return byId(action.slice(1)).click();
    }
    const focus = /** @type {HTMLElement} */ (page.activeElement);
    const event = new KeyboardEvent("keydown", { key: action, bubbles: true, cancelable: true });
    // A made-up key has no effect of its own, so do what a real one would.
    if (focus.dispatchEvent(event) && action === " " && focus.matches("button")) focus.click();
  }

  const look = () => ({
    status: byId("status").textContent,
    button: byId("play").textContent,
    speed: Number(/** @type {HTMLSelectElement} */ (byId("speed")).value),
    tiles: all(".tile")
      .sort((a, b) => box(a).top - box(b).top || box(a).left - box(b).left)
      .map((tile) => tile.textContent)
      .join(""),
    queens: all(".queen")
      .map((queen) => new DOMMatrix(/** @type {SVGElement} */ (queen).style.transform))
      .sort((a, b) => a.e - b.e)
      .map((place) => place.f),
    attacks: all(".attack").map((line) => ["x1", "y1", "x2", "y2"].map((end) => Number(line.getAttribute(end)))),
    marksBest: all("#best:not([visibility])").length > 0,
    boardWidth: Math.round(box(byId("board")).width),
    fits: all("#board, button, select").every(isOnScreen),
  });

  page.head.appendChild(page.createElement("style")).textContent = "* { transition: none !important }";
  const seen = [];
  for (const action of JSON.parse(frame.dataset.actions ?? "")) {
    await perform(action);
    seen.push(look());
  }
  document.body.textContent = `seen:${JSON.stringify(seen)}:seen`;
};
