// The study's grids, and how each layer colors them.
/* global data, unpackBytes, unpackFloats */

export const grids = {
  hazard: await unpackFloats(data.hazard),
  deadline: await unpackFloats(data.deadline),
  walk: (await unpackFloats(data.walk)).map((hundredths) => hundredths / 100),
  speed: await unpackBytes(data.speed),
  status: await unpackBytes(data.status),
  road: await unpackBytes(data.road),
  light: data.light && (await unpackBytes(data.light)),
};

const [SAFE, NO_HURRY, GETS_OUT, TRAPPED, NO_ROUTE] = data.statuses;
export const COLORS = {
  ground: [255, 255, 255],
  threatened: [221, 235, 246],
  never: [222, 222, 218],
  hazard: [0, 114, 178],
  road: [60, 60, 60],
  safe: SAFE.color,
  trapped: TRAPPED.color,
  person: [70, 78, 88],
  route: [136, 34, 170],
};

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

/** A layer of minutes. The worst are always yellow. */
function minutesLayer(title, values, { lateIsWorse, above, below }) {
  const range = finiteRange(values);
  const ramp = lateIsWorse ? [...data.ramp].reverse() : data.ramp;
  const color = (at) => {
    const value = values[at];
    if (Number.isFinite(value)) return ramp[Math.round(((value - range[0]) / (range[1] - range[0] || 1)) * (ramp.length - 1))];
    return Number.isNaN(value) ? null : (value > 0 ? above : below).color;
  };
  const badness = (at) => (lateIsWorse ? values[at] : -values[at]);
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
    title: "Who gets out",
    color: (at, delay) => statusAt(at, delay)?.color,
    badness: (at) => (grids.status[at] === 1 ? -Infinity : -grids.deadline[at]),
    keys: data.statuses,
  },
  hazard: minutesLayer("Minute at which the hazard arrives", grids.hazard, { above: { name: "never", color: COLORS.never } }),
  deadline: minutesLayer("Leave before this minute", grids.deadline, { above: NO_HURRY, below: NO_ROUTE }),
  walk: minutesLayer("Minutes to safety, ignoring the hazard", grids.walk, { lateIsWorse: true, above: NO_ROUTE }),
  speed: {
    title: `Slowest speed that gets out, leaving at minute ${data.delay}`,
    color: (at) => speedKeys[grids.speed[at] - 1]?.color,
    badness: (at) => grids.speed[at] || NaN,
    keys: speedKeys,
  },
};

/** Of the cells that share a pixel, the worst is shown, so that none hides when zoomed out. */
function worstAround(layer, top, left, size) {
  let [worst, most] = [top * data.cols + left, NaN];
  for (let row = top; row < Math.min(top + size, data.rows); row++) {
    for (let col = left; col < Math.min(left + size, data.cols); col++) {
      const badness = layer.badness(row * data.cols + col);
      if (!Number.isNaN(badness) && !(badness <= most)) [worst, most] = [row * data.cols + col, badness];
    }
  }
  return worst;
}

/** An image with a pixel for each square of `size` cells. */
export function paintGround({ layer: name, delay, time, showRoads, size }) {
  const [layer, image] = [layers[name], new ImageData(Math.ceil(data.cols / size), Math.ceil(data.rows / size))];
  for (let pixel = 0; pixel < image.width * image.height; pixel++) {
    const at = size === 1 ? pixel : worstAround(layer, Math.floor(pixel / image.width) * size, (pixel % image.width) * size, size);
    const color = layer.color(at, delay) ?? (grids.hazard[at] < Infinity ? COLORS.threatened : COLORS.ground);
    const light = grids.light ? 0.72 + Math.min(0.28, (0.33 * grids.light[at]) / 255) : 1;
    const road = showRoads && grids.road[at] ? 0.28 : 0;
    const taken = grids.hazard[at] <= time && grids.status[at] !== 1 ? 0.7 : 0;
    for (let channel = 0; channel < 3; channel++) {
      const dry = color[channel] * light * (1 - road) + COLORS.road[channel] * road;
      image.data[4 * pixel + channel] = dry * (1 - taken) + COLORS.hazard[channel] * light * taken;
    }
    image.data[4 * pixel + 3] = 255;
  }
  return image;
}
