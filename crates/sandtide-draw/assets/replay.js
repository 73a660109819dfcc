// Shows a puzzle's frames.
/* global data, element, unpackBytes, player */

const { rows, cols, palette } = data;
const cells = await unpackBytes(data.cells);
const [canvas, slider] = [element("grid"), element("step")];
const side = Math.max(2, Math.min(56, Math.floor(Math.min(1040 / cols, 560 / rows))));
const sharpness = 2;
[canvas.width, canvas.height] = [cols * side * sharpness, rows * side * sharpness];
canvas.style.width = `${cols * side}px`;

const pen = canvas.getContext("2d");
pen.scale(sharpness, sharpness);
Object.assign(pen, { font: `${side * 0.55}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });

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

slider.addEventListener("input", draw);
player(element("play"), slider, data.milliseconds);
draw();
document.body.classList.add("ready");
