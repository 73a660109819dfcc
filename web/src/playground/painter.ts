// Draws a board on a canvas.

import { css } from "../dom";
import type { Board, Cell, Color, Detail } from "../protocol";

const LARGEST_CELL = 72;
/** In pixels. Smaller cells have no room for grid lines, a character, and the two times. */
const [LINED, LETTERED, NUMBERED] = [6, 13, 24];
export const MARK: Color = [136, 34, 170];

export interface Overlay {
  route?: Cell[];
  cursor?: Cell | null;
}

export function paint(canvas: HTMLCanvasElement, board: Board, { route = [], cursor }: Overlay) {
  // Unlike `innerHeight`, this stays as it is when a phone hides its address bar.
  const room = [canvas.parentElement?.clientWidth ?? 0, Math.max(240, document.documentElement.clientHeight - 360)];
  const fitting = Math.min(LARGEST_CELL, room[0] / board.cols, room[1] / board.rows);
  const side = fitting >= LINED ? Math.floor(fitting) : fitting;
  const [width, height] = [board.cols, board.rows].map((count) => Math.max(2, count * side));
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  [canvas.width, canvas.height] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  const pen = canvas.getContext("2d")!;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.imageSmoothingEnabled = side < 1;
  pen.drawImage(grounds(board), 0, 0, width, height);

  if (side >= LINED) {
    pen.fillStyle = "#ffffff80";
    for (let col = 1; col < board.cols; col++) pen.fillRect(col * side, 0, 1, height);
    for (let row = 1; row < board.rows; row++) pen.fillRect(0, row * side, width, 1);
  }
  Object.assign(pen, { strokeStyle: "#d55e0070", lineWidth: Math.max(1, side / 9), lineJoin: "round" });
  route.forEach(([row, col]) => pen.lineTo((col + 0.5) * side, (row + 0.5) * side));
  pen.stroke();
  board.details.forEach((detail, at) => {
    pen.save();
    pen.translate((at % board.cols) * side, Math.floor(at / board.cols) * side);
    if (detail.isMarked && side >= LINED) frame(pen, side, css(MARK));
    if (side >= LETTERED) write(pen, side, board.styles[board.looks[at]], detail);
    pen.restore();
  });
  if (cursor) {
    pen.translate(cursor[1] * side, cursor[0] * side);
    frame(pen, Math.max(side, LINED), "black");
  }
}

/** A pixel for each cell. */
function grounds({ rows, cols, looks, styles }: Board): HTMLCanvasElement {
  const image = new ImageData(cols, rows);
  const colors = new Uint32Array(new Uint8Array(styles.flatMap(({ ground }) => [...ground, 255])).buffer);
  const pixels = new Uint32Array(image.data.buffer);
  looks.forEach((look, at) => (pixels[at] = colors[look]));
  const canvas = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

function frame(pen: CanvasRenderingContext2D, side: number, color: string) {
  const width = Math.min(3, side / 6);
  for (const [inset, strokeStyle, lineWidth] of [[width / 2, color, width], [width + 0.5, "white", 1]] as const) {
    Object.assign(pen, { strokeStyle, lineWidth }).strokeRect(inset + 1, inset + 1, side - 2 * inset - 1, side - 2 * inset - 1);
  }
}

/** The front's time stands at the top left, and the walker's at the bottom right. */
function write(pen: CanvasRenderingContext2D, side: number, { ink, badge }: Board["styles"][number], { front, walker, exposure }: Detail) {
  const put = (text: string | number | null, at: number, size: number, weight: number) => {
    pen.font = `${weight} ${size * side}px system-ui, sans-serif`;
    pen.fillText(String(text ?? ""), at * side, at * side, side * (at === 0.5 ? 0.9 : 0.45));
  };
  Object.assign(pen, { fillStyle: css(ink), textAlign: "center", textBaseline: "middle" });
  if (exposure && side >= NUMBERED) return put(exposure.join("/"), 0.5, 0.4, 600);
  put(badge, 0.5, side >= NUMBERED ? 0.44 : 0.7, 700);
  if (side < NUMBERED) return;
  // Empty cells at the start would all say 0.
  put(front || null, 0.27, 0.31, 400);
  put(walker, 0.75, 0.31, 700);
}
