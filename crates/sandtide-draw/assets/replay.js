// Shows a puzzle's frames.
/* global data, element, unpackBytes, player */

const { rows, cols, palette } = data;
const cells = await unpackBytes(data.cells);
const [stage, canvas, slider, play] = ["stage", "grid", "step", "play"].map(element);
const pen = canvas.getContext("2d");
const last = Number(slider.max);
const LARGEST_SIDE = 56;
let side = 1;

function fit() {
  const room = Math.min(LARGEST_SIDE, stage.clientWidth / cols, stage.clientHeight / rows);
  side = room >= 4 ? Math.floor(room) : room;
  // Each cell gets whole pixels of the canvas, however the browser then scales it.
  const pixels = Math.ceil(side * Math.max(2, window.devicePixelRatio));
  [canvas.width, canvas.height] = [cols * pixels, rows * pixels];
  Object.assign(canvas.style, { width: `${cols * side}px`, height: `${rows * side}px` });
  pen.scale(pixels / side, pixels / side);
  Object.assign(pen, { font: `${side * 0.55}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  draw();
}

function draw() {
  const frame = cells.subarray(slider.valueAsNumber * rows * cols);
  const gap = side >= 14 ? 0.5 : 0;
  pen.clearRect(0, 0, cols * side, rows * side);
  for (let at = 0; at < rows * cols; at++) {
    const { color, ink, badge } = palette[frame[at]];
    const [x, y] = [(at % cols) * side, Math.floor(at / cols) * side];
    pen.fillStyle = `rgb(${color})`;
    pen.fillRect(x, y, side - gap, side - gap);
    if (badge && gap) {
      pen.fillStyle = ink;
      pen.fillText(badge, x + side / 2, y + side / 2 + 1);
    }
  }
  element("caption").textContent = data.captions[slider.valueAsNumber];
}

function goTo(frame) {
  if (play.textContent === play.dataset.pause) play.click();
  slider.value = frame;
  draw();
}

const stepBy = (frames) => goTo(slider.valueAsNumber + frames);
const actions = new Map([
  ["ArrowLeft", () => stepBy(-1)],
  ["ArrowRight", () => stepBy(1)],
  ["Home", () => goTo(0)],
  ["End", () => goTo(last)],
  [" ", () => play.click()],
]);

document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.matches("button");
  if (event.altKey || event.ctrlKey || event.metaKey || pressesButton || !actions.has(event.key)) return;
  event.preventDefault();
  actions.get(event.key)();
});
// A click leaves the focus where it was, so that Space goes on meaning "play".
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("mousedown", (event) => event.preventDefault());
}
element("back").addEventListener("click", () => stepBy(-1));
element("forward").addEventListener("click", () => stepBy(1));
slider.addEventListener("input", draw);
player(play, slider, data.milliseconds);

element("longest").textContent = data.captions.reduce((longest, next) => (next.length > longest.length ? next : longest));
window.addEventListener("resize", fit);
fit();
document.body.classList.add("ready");
