// The streets and the zones as lines, and the streets' names.
/* global data, unpackFloats, grids, overlap */

/** With more pieces in view, the roads are drawn as cells. */
const MOST_IN_VIEW = 60_000;
const MOST_NAMES = 60;
const NAME_HEIGHT = 12;

/** Line number n has the points from `starts[n]` up to `starts[n + 1]`. */
export async function unpackLines(packed) {
  if (!packed) return null;
  const [x, y, lengths] = await Promise.all([packed.x, packed.y, packed.lengths].map(unpackFloats));
  const starts = new Uint32Array(lengths.length + 1);
  lengths.forEach((length, line) => (starts[line + 1] = starts[line] + length));
  return { x, y, starts, count: lengths.length };
}

const streets = await unpackLines(data.streets?.lines);
const nameOf = data.streets && (await unpackFloats(data.streets.name));
export const zoneLines = await unpackLines(data.zones?.lines);

/** Adds one of some lines to a path on the canvas. */
export function trace(path, { x, y, starts }, line, project) {
  path.moveTo(...project(x[starts[line]], y[starts[line]]));
  for (let point = starts[line] + 1; point < starts[line + 1]; point++) path.lineTo(...project(x[point], y[point]));
}

/** The straight pieces of the streets that reach into the view, in cells. Null if they cannot be drawn. */
export function piecesInView(viewport) {
  if (!streets) return null;
  const { x, y, starts, count } = streets;
  const [left, top] = viewport.toGrid([0, 0]);
  const [right, bottom] = viewport.toGrid(viewport.size);
  const pieces = [];
  for (let line = 0; line < count; line++) {
    for (let end = starts[line] + 1; end < starts[line + 1]; end++) {
      if (Math.max(x[end - 1], x[end]) < left || Math.min(x[end - 1], x[end]) > right) continue;
      if (Math.max(y[end - 1], y[end]) < top || Math.min(y[end - 1], y[end]) > bottom) continue;
      pieces.push({ from: [x[end - 1], y[end - 1]], to: [x[end], y[end]], name: nameOf[line] });
    }
    if (pieces.length > MOST_IN_VIEW) return null;
  }
  return pieces;
}

const between = (from, to, share) => [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

function blockAt([x, y]) {
  const { rows, cols, block } = data.ground;
  const within = (at, count) => Math.min(count - 1, Math.max(0, Math.floor(at / block)));
  return within(y, rows) * cols + within(x, cols);
}

/** A path for each color that the ground under the pieces has. The worst off come last, to lie on top. */
export function byColor(pieces, project, layer, delay) {
  const paths = new Map();
  for (const { from, to } of pieces) {
    const steps = Math.ceil((2 * distance(from, to)) / data.ground.block);
    let last = null;
    for (let step = 0; step < steps; step++) {
      const at = blockAt(between(from, to, (step + 0.5) / steps));
      const color = grids.status[at] ? layer.color(at, delay) : null;
      if (color && !paths.has(color)) paths.set(color, { color, path: new Path2D(), badness: layer.badness(at) });
      const path = paths.get(color)?.path;
      if (path !== last) path?.moveTo(...project(...between(from, to, step / steps)));
      path?.lineTo(...project(...between(from, to, (step + 1) / steps)));
      last = path;
    }
  }
  return [...paths.values()].sort((a, b) => a.badness - b.badness || 0);
}

/** The boxes that a name covers, if it is written along a direction. */
function boxesAlong([x, y], angle, width) {
  const count = Math.ceil(width / NAME_HEIGHT);
  return Array.from({ length: count + 1 }, (_, number) => {
    const along = width * (number / count - 0.5);
    const [left, top] = [x + along * Math.cos(angle), y + along * Math.sin(angle)].map((at) => at - NAME_HEIGHT / 2);
    return { left, top, width: NAME_HEIGHT, height: NAME_HEIGHT };
  });
}

/** Each street's name once, where it is whole and covers nothing that is `taken`. Long streets come first. */
export function placeStreetNames(pieces, project, [width, height], taken, measure) {
  const isOnMap = (box) => box.left >= 0 && box.top >= 0 && box.left + box.width <= width && box.top + box.height <= height;
  const named = new Map();
  for (const piece of pieces.filter(({ name }) => !Number.isNaN(name))) {
    const [from, to] = [project(...piece.from), project(...piece.to)];
    if (!named.has(piece.name)) named.set(piece.name, { text: data.streets.names[piece.name], length: 0, spots: [] });
    const street = named.get(piece.name);
    const length = distance(from, to);
    const angle = Math.atan((to[1] - from[1]) / (to[0] - from[0]));
    street.length += length;
    const count = Math.min(50, Math.ceil(length / 60));
    for (let spot = 0; spot < count; spot++) street.spots.push({ at: between(from, to, (spot + 0.5) / count), angle, length });
  }
  const labels = [];
  for (const { text, length, spots } of [...named.values()].sort((a, b) => b.length - a.length).slice(0, 4 * MOST_NAMES)) {
    const room = measure(text);
    if (length < room || labels.length === MOST_NAMES) continue;
    const fits = ({ at, angle }) => boxesAlong(at, angle, room).every((box) => isOnMap(box) && !taken.some((other) => overlap(box, other)));
    const spot = spots.sort((a, b) => b.length - a.length).slice(0, 60).find(fits);
    if (!spot) continue;
    taken.push(...boxesAlong(spot.at, spot.angle, room));
    labels.push({ text, width: room, ...spot });
  }
  return labels;
}
