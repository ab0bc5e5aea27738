// Draws the moves of a sliding puzzle's solution, which the page holds as JSON.
/// <reference path="../player/player.js" />
/* global byId, startPlayer */
(() => {
  /** @type {{width: number, start: number[], goal: number[], moves: string, optimal: boolean}} */
  const { width, start, goal, moves, optimal } = JSON.parse(byId("data").textContent ?? "");
  const height = start.length / width;
  /** @type {Record<string, number>} */
  const offsets = { U: -width, D: width, L: -1, R: 1 };
  /** @type {Record<string, string>} */
  const blankWays = { U: "up", D: "down", L: "left", R: "right" };
  const LETTERS_SHOWN = 120;

  const cells = [...start];
  let blank = cells.indexOf(0);
  let done = 0;

  const tiles = cells.map((_, number) => {
    const tile = document.createElement("div");
    tile.className = "tile";
    tile.textContent = String(number);
    return number > 0 ? byId("board").appendChild(tile) : null;
  });

  /** @param {number} offset */
  function moveBlank(offset) {
    cells[blank] = cells[blank + offset];
    blank += offset;
    cells[blank] = 0;
  }

  /** @param {number} target */
  function show(target) {
    while (done < target) moveBlank(offsets[moves[done++]]);
    while (done > target) moveBlank(-offsets[moves[--done]]);
    drawBoard();
    drawMoves();
    const letter = moves[done - 1];
    const how = letter ? `: the blank goes ${blankWays[letter]}, and tile ${cells[blank - offsets[letter]]} slides` : "";
    return `Move ${done} of ${moves.length}${how}.${done === moves.length ? " Solved." : ""}`;
  }

  function drawBoard() {
    cells.forEach((number, cell) => {
      tiles[number]?.style.setProperty("--column", String(cell % width));
      tiles[number]?.style.setProperty("--row", String(Math.floor(cell / width)));
      tiles[number]?.classList.toggle("home", goal[cell] === number);
    });
  }

  function drawMoves() {
    const letter = moves[done - 1] ?? "";
    // A long solution is shown a page at a time.
    const current = Math.max(0, done - 1);
    const from = current - (current % LETTERS_SHOWN);
    const to = from + LETTERS_SHOWN;
    byId("moves").replaceChildren(
      (from > 0 ? "…" : "") + moves.slice(from, current),
      Object.assign(document.createElement("mark"), { textContent: letter }),
      moves.slice(done, to) + (to < moves.length ? "…" : ""),
    );
  }

  const length = `${moves.length} ${moves.length === 1 ? "move" : "moves"}`;
  byId("board").style.setProperty("--columns", String(width));
  byId("board").style.setProperty("--rows", String(height));
  startPlayer({
    title: `${width}×${height} puzzle in ${length}`,
    subtitle: optimal ? "No solution is shorter." : "A shorter solution may exist.",
    last: moves.length,
    show,
  });
})();
