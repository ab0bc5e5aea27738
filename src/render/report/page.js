// Lets a reader name, hide and save the lines of each figure. The page reads whole without this.
(() => {
  const HINT = "Point at a line for its name. In the legend, a click hides a line, and a double click all others.";

  /**
   * @param {string} label
   * @param {() => void} act
   */
  function button(label, act) {
    const element = document.createElement("button");
    element.textContent = label;
    element.addEventListener("click", act);
    return element;
  }

  /**
   * Takes the hidden lines out of a figure, and closes the gaps that they leave in its legend.
   * @param {SVGSVGElement} svg
   */
  function removeHidden(svg) {
    /** @param {Element} key @param {string} name */
    const measure = (key, name) => Number(key.firstElementChild?.getAttribute(name));
    const keys = [...svg.querySelectorAll(".series .key")];
    const shown = keys.filter((key) => !key.closest(".hidden"));
    if (shown.length === keys.length) return;
    const columns = [...new Set(keys.map((key) => measure(key, "x")))];
    const bottoms = columns.map(() => measure(keys[0], "y"));
    shown.forEach((key, index) => {
      const column = Math.floor(index / Math.ceil(shown.length / columns.length));
      const shift = [columns[column] - measure(key, "x"), bottoms[column] - measure(key, "y")];
      key.setAttribute("transform", `translate(${shift})`);
      bottoms[column] += measure(key, "height");
    });
    const freed = Math.max(...keys.map((key) => measure(key, "y") + measure(key, "height"))) - Math.max(...bottoms);
    const [width, height] = [svg.getAttribute("width"), Number(svg.getAttribute("height")) - freed];
    svg.querySelector(".notes")?.setAttribute("transform", `translate(0 ${-freed})`);
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    [svg, svg.firstElementChild].forEach((sheet) => sheet?.setAttribute("height", String(height)));
    svg.querySelectorAll(".hidden").forEach((series) => series.remove());
  }

  /**
   * Saves the figure as it is shown.
   * @param {SVGSVGElement} svg
   * @param {string} name
   */
  function save(svg, name) {
    const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
    removeHidden(copy);
    const file = new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = `${name}.svg`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  /**
   * @param {Element} series
   * @param {boolean} isShown
   */
  function show(series, isShown) {
    series.classList.toggle("hidden", !isShown);
    series.querySelector(".key")?.setAttribute("aria-pressed", String(isShown));
  }

  /**
   * Makes a series' key a switch, for the mouse and for the keyboard.
   * @param {Element} series
   * @param {Element[]} all
   */
  function addSwitch(series, all) {
    const key = /** @type {SVGElement} */ (series.querySelector(".key"));
    const toggle = () => show(series, series.classList.contains("hidden"));
    key.setAttribute("role", "button");
    key.tabIndex = 0;
    key.addEventListener("click", toggle);
    key.addEventListener("dblclick", () => all.forEach((each) => show(each, each === series)));
    key.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        toggle();
      }
    });
    show(series, true);
  }

  /** @param {HTMLElement} figure */
  function makeInteractive(figure) {
    const svg = /** @type {SVGSVGElement} */ (figure.querySelector("svg"));
    const all = [...svg.querySelectorAll(".series")];
    const caption = figure.appendChild(document.createElement("figcaption"));
    const readout = caption.appendChild(document.createElement("output"));

    /** @param {EventTarget | null} target */
    const point = (target) => {
      const element = target instanceof Element ? target : null;
      const series = element?.closest(".series:not(.hidden)");
      all.forEach((each) => each.classList.toggle("pointed", each === series));
      const title = element?.closest("g:has(> title)")?.querySelector("title");
      readout.textContent = title?.textContent ?? (all.length > 1 ? HINT : "");
    };
    all.forEach((series) => addSwitch(series, all));
    // A listener for focus on an SVG element would itself make it a stop for the Tab key.
    for (const name of ["mouseover", "focusin", "click"]) {
      figure.addEventListener(name, (event) => point(event.target));
    }
    for (const name of ["mouseleave", "focusout"]) {
      figure.addEventListener(name, () => point(null));
    }
    point(null);

    if (all.length > 1) {
      caption.append(button("Show all", () => all.forEach((series) => show(series, true))));
    }
    caption.append(button("Save SVG", () => save(svg, figure.dataset.name ?? "figure")));
  }

  document.querySelectorAll("figure").forEach(makeInteractive);
})();
