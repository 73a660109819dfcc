// Drawing on the grid, by mouse, touch and keys.

import type { Cell } from "../protocol";

export interface Paper {
  /** Rows and columns, or null if there is nothing to draw on. */
  size(): Cell | null;
  /** A stroke is undone as one. */
  draw(cells: Cell[], isNewStroke: boolean): void;
  /** Chooses the brush of a typed symbol, and tells whether there is one. */
  choose(symbol: string): boolean;
  moved(): void;
}

const ARROWS: Record<string, Cell> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** In pixels. */
const LEAST_DRAG = 20;

export class Pencil {
  private at: Cell = [0, 0];
  private isDown = false;
  private origin = [0, 0];
  /** A finger that has just come down may be about to scroll, so its cell waits. */
  private isWaiting = false;

  constructor(private canvas: HTMLCanvasElement, private paper: Paper) {
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.drag(event);
    canvas.onpointerup = () => this.lift();
    canvas.onpointercancel = () => (this.isDown = this.isWaiting = false);
    canvas.onkeydown = (event) => this.key(event);
    canvas.onfocus = canvas.onblur = () => paper.moved();
  }

  /** Shown only to those who use the keys. */
  get cursor(): Cell | null {
    return this.canvas.matches(":focus-visible") ? this.within(this.at) : null;
  }

  private within(cell: Cell): Cell {
    const size = this.paper.size() ?? [1, 1];
    return cell.map((at, axis) => Math.max(0, Math.min(size[axis] - 1, at))) as Cell;
  }

  private cellAt({ offsetX, offsetY }: PointerEvent): Cell {
    const [rows, cols] = this.paper.size() ?? [1, 1];
    return [Math.floor((offsetY / this.canvas.clientHeight) * rows), Math.floor((offsetX / this.canvas.clientWidth) * cols)];
  }

  private press(event: PointerEvent) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.canvas.setPointerCapture(event.pointerId);
    [this.at, this.isDown] = [this.within(this.cellAt(event)), true];
    this.origin = [event.clientX, event.clientY];
    this.isWaiting = true;
    if (event.pointerType === "mouse") this.begin();
  }

  private begin() {
    if (this.isWaiting) this.paper.draw([this.at], true);
    this.isWaiting = false;
  }

  private lift() {
    this.begin();
    this.isDown = false;
  }

  /** A quick hand skips cells, so those between are filled in. */
  private drag(event: PointerEvent) {
    const [from, to] = [this.at, this.within(this.cellAt(event))];
    const length = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
    if (!this.isDown || !event.isPrimary || length === 0) return;
    // The browser takes over a swipe that goes up or down, and until then it may cross small cells.
    const sideways = Math.abs(event.clientX - this.origin[0]);
    if (this.isWaiting && sideways < Math.max(LEAST_DRAG, Math.abs(event.clientY - this.origin[1]))) return;
    this.begin();
    const between = (_: unknown, step: number) => from.map((at, axis) => Math.round(at + ((to[axis] - at) * (step + 1)) / length)) as Cell;
    this.at = to;
    this.paper.draw(Array.from({ length }, between), false);
  }

  private key(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey) return;
    const [arrow, [row, col]] = [ARROWS[event.key], this.within(this.at)];
    if (arrow) {
      this.at = this.within([row + arrow[0], col + arrow[1]]);
      this.paper.moved();
    } else if (event.key === " " || event.key === "Enter" || this.paper.choose(event.key)) {
      this.paper.draw([[row, col]], true);
    } else {
      return;
    }
    event.preventDefault();
  }
}
