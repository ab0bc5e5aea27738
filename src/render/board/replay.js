// Draws the frames of a queens search, which the page holds as JSON.
/// <reference path="../player/player.js" />
/* global byId, startPlayer */
(() => {
  /** @typedef {[column: number, row: number]} Square */
  /**
   * @typedef {{label: string, lifted: Square[], placed: Square[], isJump: boolean, score: number,
   *   ruledOut?: Square[], deadEnd?: {column?: number, row?: number}}} Frame
   */

  /**
   * @type {{title: string, ending: string, n: number, toroidal: boolean, builds: boolean,
   *   isCut: boolean, isPopulation: boolean, best: number | null, given: Square[], blocked: Square[],
   *   crown: string, frames: Frame[]}}
   */
  const run = JSON.parse(byId("data").textContent ?? "");
  const { n, frames } = run;
  const last = frames.length - 1;
  // A last frame that goes back to the best board is no step of the search, and is not on the curve.
  const searched = run.best !== null && run.best < last ? frames.slice(0, last) : frames;
  const LARGEST_NUMBERED = 40;
  const plot = { left: 44, width: 436, bottom: 200, height: 176 };
  const highest = frames.reduce((most, frame) => Math.max(most, frame.score), run.builds ? n : 1);
  const given = new Set(run.given.map(String));
  const blocked = new Set(run.blocked.map(String));
  const indices = [...Array(n).keys()];

  /** @type {Map<string, Square>} The queens, after the frames up to `reached`. */
  const standing = new Map();
  let reached = -1;
  /** @type {Map<string, SVGElement>} By column, so that a queen glides to her new row. */
  let crowns = new Map();

  /**
   * @param {string} parent
   * @param {string} name
   * @param {Record<string, string | number>} attributes
   */
  function draw(parent, name, attributes) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, String(value));
    return byId(parent).appendChild(shape);
  }

  /**
   * @param {string} id
   * @param {Square[]} squares
   */
  function fill(id, squares) {
    byId(id).setAttribute("d", squares.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join(""));
  }

  /**
   * @param {Square[]} lifted
   * @param {Square[]} placed
   */
  function exchange(lifted, placed) {
    for (const square of lifted) standing.delete(String(square));
    for (const square of placed) standing.set(String(square), square);
  }

  /**
   * The lines through a square, each with the rows that it falls for each column.
   * @param {Square} square
   * @returns {{name: string, slope: number}[]}
   */
  function linesThrough([column, row]) {
    const wrap = run.toroidal ? n : Infinity;
    return [
      { name: `|${column}`, slope: 0 },
      { name: `-${row}`, slope: 0 },
      { name: `/${(row + column) % wrap}`, slope: -1 },
      { name: `\\${(row + n - column) % wrap}`, slope: 1 },
    ];
  }

  /**
   * On a torus a diagonal may leave by the top or the bottom, and come back by the other edge.
   * @param {Square} from
   * @param {Square} to
   * @param {number} slope
   */
  function drawAttack(from, to, slope) {
    const [x1, y1, x2, y2] = [...from, ...to].map((index) => index + 0.5);
    if (slope === 0 || y1 + slope * (x2 - x1) === y2) {
      draw("marks", "line", { class: "attack", x1, y1, x2, y2 });
      return;
    }
    const edge = slope > 0 ? n : 0;
    const crossing = x1 + Math.abs(edge - y1);
    draw("marks", "line", { class: "attack", x1, y1, x2: crossing, y2: edge });
    draw("marks", "line", { class: "attack", x1: crossing, y1: n - edge, x2, y2 });
  }

  /**
   * Joins the neighbours on each line. Gives the queens under attack, and the lines that are held.
   * @param {Square[]} queens From left to right.
   */
  function drawAttacks(queens) {
    /** @type {Map<string, Square>} */
    const held = new Map();
    /** @type {Set<Square>} */
    const attacked = new Set();
    for (const queen of queens) {
      for (const { name, slope } of linesThrough(queen)) {
        const other = held.get(name);
        held.set(name, queen);
        if (!other) continue;
        attacked.add(other).add(queen);
        drawAttack(other, queen, slope);
      }
    }
    return { attacked, held };
  }

  /**
   * @param {Square[]} queens
   * @param {Set<Square>} attacked
   */
  function drawQueens(queens, attacked) {
    const spare = crowns;
    crowns = new Map();
    for (const queen of queens) {
      const [column, row] = queen;
      const key = crowns.has(`${column}`) ? String(queen) : `${column}`;
      const crown = spare.get(key) ?? draw("queens", "path", { class: "queen", d: run.crown });
      spare.delete(key);
      crowns.set(key, crown);
      crown.style.transform = `translate(${column}px, ${row}px)`;
      crown.classList.toggle("attacked", attacked.has(queen) || blocked.has(String(queen)));
      crown.classList.toggle("given", given.has(String(queen)));
    }
    for (const crown of spare.values()) crown.remove();
  }

  /** @param {Map<string, Square>} held */
  function shadeCovered(held) {
    const squares = indices.flatMap((column) => indices.map((row) => /** @type {Square} */ ([column, row])));
    /** @param {Square} square */
    const isCovered = (square) => linesThrough(square).some(({ name }) => held.has(name));
    fill("covered", squares.filter((square) => isCovered(square) && !standing.has(String(square))));
  }

  /** @param {number} index */
  function pointOf(index) {
    const x = plot.left + (plot.width * index) / Math.max(searched.length - 1, 1);
    return [x, plot.bottom - (plot.height * frames[index].score) / highest];
  }

  /** @param {number} index */
  function show(index) {
    for (; reached < index; reached++) exchange(frames[reached + 1].lifted, frames[reached + 1].placed);
    for (; reached > index; reached--) exchange(frames[reached].placed, frames[reached].lifted);
    const { label, lifted, placed, isJump, score, ruledOut = [], deadEnd } = frames[index];
    const queens = [...standing.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    byId("marks").replaceChildren();
    fill("moved", isJump ? [] : placed);
    for (const [x, y] of isJump ? [] : lifted) {
      draw("marks", "path", { class: "lifted", d: run.crown, transform: `translate(${x} ${y})` });
    }
    byId("ruled-out").setAttribute("d", ruledOut.map(([x, y]) => `M${x + 0.25} ${y + 0.25}l.5 .5m0-.5l-.5 .5`).join(""));
    fill("dead-end", deadEnd ? indices.map((along) => [deadEnd.column ?? along, deadEnd.row ?? along]) : []);
    const { attacked, held } = drawAttacks(queens);
    drawQueens(queens, attacked);
    if (run.builds && n <= LARGEST_NUMBERED) shadeCovered(held);
    const onCurve = index < searched.length ? index : (run.best ?? 0);
    byId("cursor").setAttribute("transform", `translate(${pointOf(onCurve)})`);
    const unit = (run.builds ? "queen" : "conflict") + (score === 1 ? "" : "s");
    const result = `${score} ${unit}${index === run.best && index < last ? ", the best" : ""}`;
    return run.builds ? `${label} (${result})` : `${label}: ${result}`;
  }

  /** Rows and columns are numbered as in a trace. */
  function drawBoard() {
    const margin = n <= LARGEST_NUMBERED ? Math.max(0.2, n / 22) : 0;
    byId("board").setAttribute("viewBox", `${-margin} 0 ${n + margin} ${n + margin}`);
    for (const side of ["width", "height"]) byId("ground").setAttribute(side, String(n));
    byId("numbers").setAttribute("font-size", String(Math.min(60, 60 * margin)));
    for (const index of margin ? indices : []) {
      const middle = 100 * index + 50;
      draw("numbers", "text", { x: -55 * margin, y: middle }).textContent = String(index);
      draw("numbers", "text", { x: middle, y: 100 * n + 55 * margin }).textContent = String(index);
    }
    fill("blocked", run.blocked);
  }

  function drawCurve() {
    byId("course").setAttribute("points", searched.map((_, index) => pointOf(index)).join(" "));
    byId("measure").textContent = run.builds ? "queens placed" : "conflicts";
    byId("highest").textContent = String(highest);
    if (run.best === null) return;
    byId("best").setAttribute("transform", `translate(${pointOf(run.best)})`);
    byId("best").removeAttribute("visibility");
  }

  const legend = [
    "A queen has just come to a yellow square, and left a dotted outline.",
    run.builds ? n <= LARGEST_NUMBERED && "Shaded squares are attacked." : "Red queens are attacked.",
    frames.some((frame) => frame.ruledOut) && "A cross rules out a square that has been tried.",
    frames.some((frame) => frame.deadEnd) && "A red line of squares is a dead end: it has no room for a queen.",
    run.isPopulation &&
      "The search keeps several boards, and this is the best of them. It stands still while the others catch up, and jumps when one overtakes it.",
    given.size > 0 && "Blue queens are given.",
    blocked.size > 0 && "Dark grey squares are blocked.",
    run.toroidal && "Diagonals wrap round the edges.",
    run.isCut && "The search was too long to keep whole, so its later steps are left out.",
  ];
  byId("legend").textContent = legend.filter(Boolean).join(" ");
  drawBoard();
  drawCurve();
  startPlayer({ title: run.title, subtitle: run.ending, last, show });
})();
