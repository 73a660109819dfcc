// The time slider's stops, and the flows and queues at each.
/* global data, unpackBytes, unpackLines, trace, layers */

/** Without traffic, the hazard's time is told in this many stops. After it, in a third as many. */
const HAZARD_STOPS = 100;

async function unpackReel(packed) {
  if (!packed?.lines) return null;
  return { lines: await unpackLines(packed.lines), moving: await unpackBytes(packed.moving), standing: await unpackBytes(packed.standing) };
}

const reels = { unordered: await unpackReel(data.traffic?.unordered), ordered: await unpackReel(data.traffic?.ordered) };

function evenly(first, last, count) {
  return Array.from({ length: count }, (_, stop) => first + ((last - first) * stop) / (count - 1));
}

function stopsOfTime() {
  const [first, last] = layers.hazard.range ?? [];
  if (!data.traffic) return first === undefined ? [] : evenly(first, last, HAZARD_STOPS);
  const { moments, minutes } = data.traffic;
  const times = Array.from({ length: moments }, (_, moment) => (moment + 1) * minutes);
  const more = Math.min(Math.round(HAZARD_STOPS / 3), Math.ceil((last - times.at(-1)) / minutes));
  return more > 0 ? [...times, ...evenly(times.at(-1), last, more + 1).slice(1)] : times;
}

/** In minutes. The first is before anything happens. */
export const times = [-Infinity, ...stopsOfTime()];

/** For those who move and those who stand at a stop of the slider, a path for each width. */
export function trafficAt(stop, areOrdered, project) {
  const reel = areOrdered ? reels.ordered : reels.unordered;
  const paths = { moving: new Map(), standing: new Map() };
  if (!reel || stop < 1 || stop > data.traffic.moments) return paths;
  for (let link = 0; link < reel.lines.count; link++) {
    for (const [kind, own] of Object.entries(paths)) {
      const doublings = reel[kind][link * data.traffic.moments + stop - 1];
      if (doublings === 0) continue;
      if (!own.has(doublings)) own.set(doublings, new Path2D());
      trace(own.get(doublings), reel.lines, link, project);
    }
  }
  return paths;
}
