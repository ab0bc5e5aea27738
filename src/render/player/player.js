// The buttons, keys and clock of a replay. A scene draws the frames.
/* exported byId, startPlayer */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @typedef {object} Scene
 * @property {string} title
 * @property {string} subtitle
 * @property {number} last The number of the last frame; the first is 0.
 * @property {(frame: number) => string} show Draws a frame, and describes it.
 */

/** @param {Scene} scene */
function startPlayer({ title, subtitle, last, show }) {
  const FRAMES_A_SECOND = [1, 3, 10, 30, 100, 1000];
  const LONGEST_PLAY_SECONDS = 60;
  const MOST_DRAWINGS_A_SECOND = 50;
  const slider = /** @type {HTMLInputElement} */ (byId("position"));
  const speeds = /** @type {HTMLSelectElement} */ (byId("speed"));
  let shown = 0;
  let timer = 0;

  /** @param {number} frame */
  function goTo(frame) {
    shown = Math.max(0, Math.min(last, frame));
    byId("status").textContent = show(shown);
    slider.value = String(shown);
  }

  function pause() {
    clearTimeout(timer);
    timer = 0;
    byId("play").textContent = "Play";
  }

  /** @param {number} frame */
  function playFrom(frame) {
    goTo(frame);
    if (shown === last) return pause();
    byId("play").textContent = "Pause";
    const speed = Number(speeds.value);
    const stride = Math.ceil(speed / MOST_DRAWINGS_A_SECOND);
    timer = setTimeout(() => playFrom(shown + stride), (1000 * stride) / speed);
  }

  /** @param {number} frame */
  function stopAt(frame) {
    pause();
    goTo(frame);
  }

  /** @param {number} index */
  function setSpeed(index) {
    speeds.selectedIndex = Math.max(0, Math.min(speeds.length - 1, index));
    document.body.style.setProperty("--glide", `${Math.min(250, 700 / Number(speeds.value))}ms`);
  }

  /** @type {Record<string, () => void>} */
  const buttons = {
    first: () => stopAt(0),
    back: () => stopAt(shown - 1),
    play: () => (timer ? pause() : playFrom(shown === last ? 0 : shown + 1)),
    step: () => stopAt(shown + 1),
    last: () => stopAt(last),
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    Home: buttons.first,
    ArrowLeft: buttons.back,
    " ": buttons.play,
    ArrowRight: buttons.step,
    End: buttons.last,
    "-": () => setSpeed(speeds.selectedIndex - 1),
    "+": () => setSpeed(speeds.selectedIndex + 1),
    "=": () => setSpeed(speeds.selectedIndex + 1),
  };

  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
  slider.oninput = () => stopAt(slider.valueAsNumber);
  speeds.onchange = () => setSpeed(speeds.selectedIndex);
  // A key means the same wherever the focus is. Enter still presses the button that has it.
  document.onkeydown = document.onkeyup = (event) => {
    const action = keys[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.type === "keydown") action();
  };

  document.title = byId("title").textContent = title;
  byId("subtitle").textContent = subtitle;
  slider.max = String(last);
  speeds.append(...FRAMES_A_SECOND.map((speed) => new Option(`${speed} a second`, String(speed))));
  const tooSlow = FRAMES_A_SECOND.filter((speed) => last / speed > LONGEST_PLAY_SECONDS);
  setSpeed(Math.max(1, tooSlow.length));
  goTo(0);
  // After its Back button, a browser may put the slider where it was left.
  addEventListener("pageshow", () => goTo(shown));
}
