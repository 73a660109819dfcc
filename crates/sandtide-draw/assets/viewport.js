// Pans and zooms a grid on a canvas, by mouse, touch and keys.

export class MapView {
  /** `aspect` is a cell's height over its width. `onPick` gets a position in cells, and whether a finger gave it. */
  constructor(canvas, { cols, rows, aspect }, onChange, onPick) {
    Object.assign(this, { canvas, cols, rows, aspect, onChange, onPick });
    this.pointers = new Map();
    this.center = [cols / 2, rows / 2];
    this.zoom = 1;
    new ResizeObserver(onChange).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("keydown", (event) => this.key(event));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** A cell's width and height on the screen. */
  get scale() {
    const [width, height] = this.size;
    const across = this.zoom * Math.min(width / this.cols, height / this.rows / this.aspect);
    return [across, across * this.aspect];
  }

  /** A function from positions in cells to positions on the canvas. */
  get projection() {
    const [[width, height], [across, down], [x, y]] = [this.size, this.scale, this.center];
    return (col, row) => [width / 2 + (col - x) * across, height / 2 + (row - y) * down];
  }

  toGrid(point) {
    return point.map((at, axis) => this.center[axis] + (at - this.size[axis] / 2) / this.scale[axis]);
  }

  pan(move) {
    const moved = (side, axis) => Math.min(side, Math.max(0, this.center[axis] - move[axis] / this.scale[axis]));
    this.center = [this.cols, this.rows].map(moved);
    this.onChange();
  }

  /** The ground under `point` stays there. */
  zoomBy(factor, point = this.size.map((side) => side / 2)) {
    const held = this.toGrid(point);
    const largestCell = 80;
    this.zoom = Math.max(1, this.zoom * Math.min(factor, largestCell / this.scale[0]));
    this.pan(this.projection(...held).map((at, axis) => point[axis] - at));
  }

  showAll() {
    [this.zoom, this.center] = [1, [this.cols / 2, this.rows / 2]];
    this.onChange();
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    this.dragged = this.pointers.size > 1 ? Infinity : 0;
  }

  drag(event) {
    const [from, to] = [this.pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!from) return;
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const other = [...this.pointers.values()].find((point) => point !== from);
    this.pointers.set(event.pointerId, to);
    this.dragged += distance(from, to);
    if (other) this.zoomBy(distance(to, other) / Math.max(1, distance(from, other)), other);
    else this.pan([to[0] - from[0], to[1] - from[1]]);
  }

  release(event) {
    const isClick = this.pointers.delete(event.pointerId) && this.dragged < 6;
    if (isClick) this.onPick(this.toGrid([event.offsetX, event.offsetY]), event.pointerType === "touch");
  }

  wheel(event) {
    // With the whole map in view there is no zooming out, so the page scrolls on.
    if (this.zoom === 1 && event.deltaY >= 0 && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    this.zoomBy(2 ** (-pixels / 300), [event.offsetX, event.offsetY]);
  }

  key(event) {
    const stride = event.shiftKey ? 4 : 32;
    const action = {
      ArrowLeft: () => this.pan([stride, 0]),
      ArrowRight: () => this.pan([-stride, 0]),
      ArrowUp: () => this.pan([0, stride]),
      ArrowDown: () => this.pan([0, -stride]),
      "+": () => this.zoomBy(1.5),
      "=": () => this.zoomBy(1.5),
      "-": () => this.zoomBy(1 / 1.5),
      Home: () => this.showAll(),
      Enter: () => this.onPick(this.center),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}
