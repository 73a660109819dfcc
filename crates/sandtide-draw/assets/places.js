// What there is to say of a home or a piece of ground. It is all read from the data, never searched for.
/* global data, unpackFloats, grids, statusAt, WATER, BARRIER */

async function unpackColumns(packed) {
  const columns = Object.entries(packed).map(async ([name, text]) => [name, await unpackFloats(text)]);
  return Object.fromEntries(await Promise.all(columns));
}

export const homes = await unpackColumns(data.homes);
const routes = data.routes && (await unpackColumns(data.routes));

// Rounded down, so that advice errs on the early side.
export const tenths = (minutes) => Math.floor(minutes * 10) / 10;
export const hasNoPlace = (home, stop) => stop === data.chosen && (homes.withoutPlace ?? homes.tenthsWithoutPlace)[home] > 0;

/** A group's fate is known only at the study's own delay, and so are the queues. */
export function isTrapped(home, stop) {
  if (!data.showsHomes) return stop === data.chosen && homes.tenthsTrapped[home] > 0;
  if (stop === data.chosen) return homes.isTrapped[home] === 1;
  return stop >= homes.trappedFromStop[home] || (stop > data.chosen && homes.isTrapped[home] === 1);
}

const refugeName = (refuge) => (Number.isNaN(refuge) ? null : (data.refugeNames[refuge] ?? `${data.hasHazard ? "refuge" : "place"} number ${refuge + 1} in summary.json`));

const amount = (count) => Number(count.toPrecision(count < 100 ? 3 : 8)).toLocaleString("en", { maximumFractionDigits: count < 100 ? 6 : 0 });
const duration = (minutes) => `${minutes} minute${minutes === 1 ? "" : "s"}`;

/** The positions on the route from one of its stops, and the refuge at its end. */
function routeFrom(start) {
  if (!routes || Number.isNaN(start)) return { points: [], refuge: null };
  const stops = [start];
  while (routes.step[stops.at(-1)] !== 0) stops.push(stops.at(-1) + routes.step[stops.at(-1)]);
  return { points: stops.map((stop) => [routes.x[stop], routes.y[stop]]), refuge: refugeName(routes.refuge[stops.at(-1)]) };
}

function homeAt(home) {
  const [position, { points }] = [[homes.x[home], homes.y[home]], routeFrom(homes.start[home])];
  const count = homes.count[home];
  const people = count === 1 ? "One person starts here." : `${amount(count)} people start here.`;
  return {
    position,
    route: points.length ? [position, [homes.footX[home], homes.footY[home]], ...points] : [],
    opening: data.areHomesMerged && count > 1 ? `${people} This is the one ${data.hasHazard ? "with the least time" : "who is farthest"}.` : people,
    isSafe: homes.isSafe[home] === 1,
    deadline: homes.deadline[home] / 10,
    hazard: homes.hazard[home] / 10,
    walk: homes.walk[home] / 10,
    refuge: refugeName(homes.refuge[home]),
    isLate: (stop) => isTrapped(home, stop),
    isPlanned: data.hasCapacities && !homes.isTrapped[home],
    withoutPlace: homes.withoutPlace[home],
  };
}

function groupAt(group) {
  const share = (tenths) => (tenths === 0 ? "none" : `up to ${10 * tenths}%`);
  const [trapped, unplaced] = [homes.tenthsTrapped[group], homes.tenthsWithoutPlace[group]];
  const fate = data.hasHazard ? `In the study, ${share(trapped)} of them are trapped` : `Of them, ${share(trapped)} have no route`;
  const room = unplaced > 0 ? `, and ${share(unplaced)} have no place` : "";
  const sentences = `${amount(homes.count[group])} people start around here. ${fate}${room}.`;
  return { position: [homes.x[group], homes.y[group]], route: [], sentences };
}

const dotAt = data.showsHomes ? homeAt : groupAt;

function groundAt(at) {
  const { cols, block } = data.ground;
  const position = [((at % cols) + 0.5) * block, (Math.floor(at / cols) + 0.5) * block];
  const { points, refuge } = routeFrom(grids.start ? at + grids.start[at] : NaN);
  const closed = { [WATER]: "This is water.", [BARRIER]: "This is a barrier." }[grids.cover[at]] ?? "This ground is not walkable.";
  return {
    position,
    route: points.length > 1 ? [position, ...points] : [],
    closed: grids.status[at] === 0 && closed,
    opening: grids.road[at] ? "This is a road." : "This is open ground.",
    isSafe: grids.status[at] === 1,
    deadline: tenths(grids.deadline[at]),
    hazard: tenths(grids.hazard[at]),
    walk: Math.ceil(grids.walk[at] * 10 - 1e-3) / 10,
    refuge,
    saves: grids.saves?.[at],
    isLate: (stop) => statusAt(at, data.stops[stop].delay).name === "trapped",
  };
}

/** Of the numbers from 0, the one with the least distance, and that distance. */
function nearest(count, distanceOf) {
  let [found, least] = [null, Infinity];
  for (let number = 0; number < count; number++) {
    const distance = distanceOf(number);
    if (distance < least) [found, least] = [number, distance];
  }
  return [found, least];
}

/**
 * A hit within `dotReach` pixels of a home takes the home. Homes and roads can be thinner than a finger,
 * so a near miss takes the nearer of the two.
 */
export function placeAt([x, y], [across, down], dotReach) {
  const { rows, cols, block } = data.ground;
  const NEAR_MISS = 14;
  const pixelsTo = (otherX, otherY) => Math.hypot((otherX - x) * across, (otherY - y) * down);
  const [home, toHome] = nearest(dotReach ? homes.x.length : 0, (home) => pixelsTo(homes.x[home], homes.y[home]));
  if (toHome <= dotReach) return dotAt(home);
  if (x < 0 || y < 0 || x >= data.cols || y >= data.rows) return null;
  const own = Math.floor(y / block) * cols + Math.floor(x / block);
  if (grids.status[own]) return groundAt(own);
  const toBlock = (at) => (grids.status[at] ? pixelsTo(((at % cols) + 0.5) * block, (Math.floor(at / cols) + 0.5) * block) : Infinity);
  const [walkable, toGround] = nearest(rows * cols, toBlock);
  if (Math.min(toHome, toGround) > NEAR_MISS) return groundAt(own);
  return toHome <= toGround ? dotAt(home) : groundAt(walkable);
}

/** For someone who leaves at one of the slider's stops. */
export function describe({ sentences, closed, opening, isSafe, deadline, hazard, walk, refuge, isLate, isPlanned, withoutPlace, saves }, stop) {
  if (sentences) return sentences;
  if (!data.hasHazard) return closed || `${opening} ${walk < Infinity ? `The nearest place${refuge ? `, ${refuge},` : ""} is ${duration(walk)} away.` : "No route leads to a place."}`;
  const room = withoutPlace ? ` In the plan, there is no room for ${amount(withoutPlace)} of them.` : "";
  const arrival = hazard < Infinity ? `The hazard arrives here at minute ${hazard}.` : "The hazard never comes here.";
  if (closed) return `${closed} ${arrival}`;
  if (isSafe) return `This is safe ground${refuge ? `: ${refuge}` : ""}.${room}`;
  if (deadline === -Infinity) return `${opening} No route leads to safety at any time. ${arrival}`;
  const advice =
    deadline === Infinity ? "No hurry: some route never closes."
    : deadline <= 0 && isLate(0) ? `Trapped, and too late from the start: one had to leave before minute ${deadline}.`
    : isLate(stop) && !data.stops[stop].isOwn && data.stops[stop].delay < deadline ? `On empty streets one could leave before minute ${deadline}. With the queues, minute ${data.stops[stop].minutes} is too late.`
    : `Leave before minute ${deadline}: ${data.stops[stop].isOwn ? "the delay given" : `minute ${data.stops[stop].minutes}`} is ${isLate(stop) ? "too late" : "in time"}.`;
  const way = refuge ? ` ${isPlanned ? "The plan's route" : "The route that stays open longest"} leads to ${refuge}.` : "";
  const gain = saves > 0 ? ` A refuge about here would save ${data.showsHomes ? "up to" : "about"} ${amount(saves)}.` : "";
  return `${opening} ${advice} ${arrival} The quickest way to safety takes ${duration(walk)}.${way}${room}${gain}`;
}
