// The study's grids, and how each layer colors them.
/* global data, unpackBytes, unpackFloats */

const { ground } = data;

export const grids = {
  hazard: await unpackFloats(ground.hazard),
  deadline: await unpackFloats(ground.deadline),
  walk: (await unpackFloats(ground.walk)).map((hundredths) => hundredths / 100),
  speed: await unpackBytes(ground.speed),
  status: await unpackBytes(ground.status),
  road: await unpackBytes(ground.road),
  cover: await unpackBytes(ground.cover),
  light: ground.light && (await unpackBytes(ground.light)),
  saves: ground.saves && (await unpackFloats(ground.saves)),
  chance: ground.chance && (await unpackFloats(ground.chance)),
  start: ground.start && (await unpackFloats(ground.start)),
};

export const [WATER, BARRIER] = [1, 2];
const [SAFE, NO_HURRY, GETS_OUT, TRAPPED, NO_ROUTE] = data.statuses;
export const COLORS = {
  never: [222, 222, 218],
  hazard: [0, 114, 178],
  road: [128, 122, 112],
  barrier: [104, 84, 128],
  safe: SAFE.color,
  trapped: [112, 0, 56],
  noPlace: [0, 84, 140],
  site: [86, 180, 233],
  person: [122, 132, 146],
  route: [136, 34, 170],
  zone: [40, 60, 110],
  moving: [30, 34, 40],
  standing: [215, 25, 28],
};
export const OPACITY = { hazard: 0.6, overBasemap: 0.55 };
export const css = (color) => `rgb(${color})`;

/** At any delay, from the deadline. Ground that is not walkable has none. */
export function statusAt(at, delay) {
  const deadline = grids.deadline[at];
  if (grids.status[at] === 0) return null;
  if (grids.status[at] === 1) return SAFE;
  if (deadline === Infinity) return NO_HURRY;
  if (deadline === -Infinity) return NO_ROUTE;
  return delay < deadline ? GETS_OUT : TRAPPED;
}

/** The least of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
}

function finiteRange(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return low <= high ? [low, high] : null;
}

/** A layer of numbers. Those that matter most are always yellow. */
function rampLayer(title, values, { moreMatters, above, below }) {
  const range = finiteRange(values);
  const ramp = moreMatters ? [...data.ramp].reverse() : data.ramp;
  const color = (at) => {
    const value = values[at];
    if (Number.isFinite(value)) return ramp[Math.round(((value - range[0]) / (range[1] - range[0] || 1)) * (ramp.length - 1))];
    return Number.isNaN(value) ? null : (value > 0 ? above : below).color;
  };
  const badness = (at) => (moreMatters ? values[at] : -values[at]);
  return { title, range, ramp, color, badness, keys: [above, below].filter(Boolean) };
}

const speedKeys = [
  ...data.speeds.map((speed, step) => ({
    name: `${speed} m/s`,
    color: data.ramp[Math.round((1 - step / (data.speeds.length - 1)) * (data.ramp.length - 1))],
  })),
  { name: "none is enough", color: TRAPPED.color },
];

export const layers = {
  outcome: {
    title: `Who gets out${data.hasScenarios ? " ahead of every scenario" : ""}${data.traffic ? ", alone on the streets" : ""}`,
    color: (at, delay) => statusAt(at, delay)?.color,
    badness: (at) => (grids.status[at] === 1 ? -Infinity : -grids.deadline[at]),
    keys: data.statuses,
  },
  hazard: rampLayer("Minute at which the hazard arrives", grids.hazard, { above: { name: "never", color: COLORS.never } }),
  deadline: rampLayer("Leave before this minute", grids.deadline, { above: NO_HURRY, below: NO_ROUTE }),
  walk: rampLayer(data.hasHazard ? "Minutes to safety, ignoring the hazard" : "Minutes to the nearest place", grids.walk, { moreMatters: true, above: NO_ROUTE }),
  saves: grids.saves && rampLayer("People whom a new refuge here would save", grids.saves.map((people) => (people === 0 ? -Infinity : people)), { moreMatters: true, below: { name: data.showsHomes ? "no one" : "under 10", color: COLORS.never } }),
  chance: grids.chance && rampLayer("Chance of being trapped, in percent", grids.chance.map((percent) => (percent === 0 ? -Infinity : percent)), { moreMatters: true, below: { name: "none", color: COLORS.never } }),
  speed: {
    title: `Slowest speed that gets out, leaving at minute ${data.delay}`,
    color: (at) => speedKeys[grids.speed[at] - 1]?.color,
    badness: (at) => grids.speed[at] || NaN,
    keys: speedKeys,
  },
};

/** For each block, whether a road passes within some meters, across or down. */
function nearRoads(meters) {
  const spread = (marks, reach, step, length) => {
    const near = new Uint8Array(marks.length);
    marks.forEach((isMarked, at) => {
      const along = Math.floor(at / step) % length;
      if (!isMarked) return;
      for (let to = Math.max(0, along - reach); to <= Math.min(length - 1, along + reach); to++) near[at + (to - along) * step] = 1;
    });
    return near;
  };
  const [across, down] = data.meters.map((side) => Math.min(40, Math.round(meters / side / ground.block)));
  return spread(spread(grids.road, across, 1, ground.cols), down, ground.cols, ground.rows);
}

const isTown = nearRoads(70);
// Where no input says what is water, only the ground near roads is known to be land.
const knowsWater = grids.cover.includes(WATER) || !grids.road.includes(1);
const BACKDROPS = {
  water: { name: "water", color: [158, 202, 232] },
  open: { name: "water or open ground, in the hazard's path", color: [216, 232, 245] },
  threatened: { name: `${knowsWater ? "not walkable" : "town"}, in the hazard's path`, color: [240, 232, 222] },
  spared: { name: data.hasHazard ? "not walkable, never reached" : "not walkable", color: [255, 255, 255] },
};

function backdropAt(at) {
  if (grids.cover[at] === WATER) return BACKDROPS.water;
  if (grids.hazard[at] === Infinity) return BACKDROPS.spared;
  return knowsWater || isTown[at] ? BACKDROPS.threatened : BACKDROPS.open;
}

const backdropsSeen = new Set();
grids.status.forEach((status, at) => status === 0 && grids.cover[at] !== BARRIER && backdropsSeen.add(backdropAt(at)));
export const backdropKeys = Object.values(BACKDROPS).filter((key) => backdropsSeen.has(key));

/** Of the blocks that share a pixel, the worst is shown, so that none hides when zoomed out. */
function worstAround(layer, top, left, size) {
  let [worst, most, hasRoad] = [top * ground.cols + left, NaN, false];
  for (let row = top; row < Math.min(top + size, ground.rows); row++) {
    for (let col = left; col < Math.min(left + size, ground.cols); col++) {
      const at = row * ground.cols + col;
      const badness = layer.badness(at);
      if (!Number.isNaN(badness) && !(badness <= most)) [worst, most] = [at, badness];
      hasRoad ||= grids.road[at] === 1;
    }
  }
  return { at: worst, hasRoad };
}

function setPixel(image, pixel, color, light = 1) {
  for (let channel = 0; channel < 3; channel++) image.data[4 * pixel + channel] = color[channel] * light;
  image.data[4 * pixel + 3] = 255;
}

/** Flat ground and roads keep the legend's colors exactly. */
const lightAt = (at) => (grids.light ? Math.min(1, 0.72 + (0.28 * grids.light[at]) / 208) : 1);

/** Images with a pixel for each square of `size` blocks. The backdrop lies beneath the others. */
export function paintGround({ layer: name, delay, size }) {
  const blank = () => new ImageData(Math.ceil(ground.cols / size), Math.ceil(ground.rows / size));
  const [layer, backdrop, areas, roads] = [layers[name], blank(), blank(), blank()];
  for (let pixel = 0; pixel < areas.width * areas.height; pixel++) {
    const { at, hasRoad } = worstAround(layer, Math.floor(pixel / areas.width) * size, (pixel % areas.width) * size, size);
    const color = layer.color(at, delay);
    if (color && hasRoad && grids.status[at] !== 1) setPixel(roads, pixel, color);
    else if (color) setPixel(areas, pixel, color, lightAt(at));
    if (!color || hasRoad) setPixel(backdrop, pixel, backdropAt(at).color, lightAt(at));
  }
  return { backdrop, areas, roads };
}

/** An image of one color, with a pixel for each block. */
export function paintWhere(color, isPainted) {
  const image = new ImageData(ground.cols, ground.rows);
  grids.status.forEach((_, at) => isPainted(at) && setPixel(image, at, color));
  return image;
}
