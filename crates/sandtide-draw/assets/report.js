// Joins the report's controls to its map. Routes and counts are read from the data, never searched for.
/* global data, element, unpackBytes, unpackFloats, player, MapView, grids, layers, roundStep, statusAt, paintGround, COLORS */

const people = await unpackFloats(data.people);
const routes = data.routes && {
  steps: await unpackBytes(data.routes.steps),
  refuge: await unpackFloats(data.routes.refuge),
};

const canvas = element("map");
const pen = canvas.getContext("2d");
const ground = { canvas: document.createElement("canvas"), settings: "" };
const grid = { cols: data.cols, rows: data.rows, aspect: data.meters[1] / data.meters[0] };
const viewport = new MapView(canvas, grid, drawSoon, pick);
let [picked, isDrawDue] = [null, false];

const css = (color) => `rgb(${color})`;
const isShown = (overlay) => Boolean(element(`show-${overlay}`)?.checked);
const chosenLayer = () => document.querySelector("[name=layer]:checked").value;
const chosenStop = () => data.stops[element("delay").valueAsNumber];
const centerOf = (at) => [(at % data.cols) + 0.5, Math.floor(at / data.cols) + 0.5];
// Rounded down, so that advice errs on the early side.
const tenths = (minutes) => Math.floor(minutes * 10) / 10;

/** The slider's first position is before the hazard comes. */
function hazardTime() {
  const [range, slider] = [layers.hazard.range, element("time")];
  const share = (slider.valueAsNumber - 1) / (slider.max - 1);
  return range && share >= 0 ? range[0] * (1 - share) + range[1] * share : -Infinity;
}

function routeFrom(start) {
  const cells = [start];
  for (let step = routes.steps[start]; step !== 4; step = routes.steps[cells.at(-1)]) {
    cells.push(cells.at(-1) + (Math.floor(step / 3) - 1) * data.cols + (step % 3) - 1);
  }
  return cells;
}

/** A road can be thinner than a finger, so a near miss takes the nearest walkable cell. */
function pick([x, y]) {
  const reach = Math.floor(12 / Math.min(...viewport.scale));
  let [nearest, least] = [null, Infinity];
  for (let row = Math.max(0, Math.floor(y) - reach); row <= Math.min(data.rows - 1, y + reach); row++) {
    for (let col = Math.max(0, Math.floor(x) - reach); col <= Math.min(data.cols - 1, x + reach); col++) {
      const at = row * data.cols + col;
      const distance = Math.hypot(col + 0.5 - x, row + 0.5 - y) + (grids.status[at] ? 0 : 2 * reach + 2);
      if (distance < least) [nearest, least] = [at, distance];
    }
  }
  picked = nearest === null ? null : { at: nearest, route: routes ? routeFrom(nearest) : [] };
  update();
}

function describe({ at, route }) {
  const [deadline, hazard, walk] = [grids.deadline[at], grids.hazard[at], grids.walk[at]];
  const status = statusAt(at, chosenStop().delay)?.name;
  const refuge = routes && data.routes.names[routes.refuge[route.at(-1)]];
  const arrival = hazard < Infinity ? `The hazard arrives here at minute ${tenths(hazard)}.` : "The hazard never comes here.";
  if (!status) return `This ground is not walkable. ${arrival}`;
  if (status === "safe") return `This is safe ground${refuge ? `: ${refuge}` : ""}.`;
  if (status === "no route") return `No route leads from here to safety at any time. ${arrival}`;
  const advice =
    deadline === Infinity ? "No hurry: some route never closes."
    : deadline <= 0 ? `Too late from the start: one had to leave before minute ${tenths(deadline)}.`
    : `Leave before minute ${tenths(deadline)}${status === "trapped" ? `: minute ${chosenStop().minutes} is too late` : ""}.`;
  const way = refuge ? ` The route that stays open longest leads to ${refuge}.` : "";
  return `${advice} ${arrival} The quickest walk to safety takes ${Math.ceil(walk * 10 - 1e-3) / 10} minutes.${way}`;
}

function updateLegend() {
  const [name, layer] = [chosenLayer(), layers[chosenLayer()]];
  const make = (tag, properties, style) => {
    const made = Object.assign(document.createElement(tag), properties);
    Object.assign(made.style, style);
    return made;
  };
  element("legend-title").textContent = layer.title;
  element("ramp").hidden = !layer.range;
  if (layer.range) {
    const [low, high] = layer.range;
    const step = roundStep((high - low) / 6 || 1);
    const round = Array.from({ length: 7 }, (_, count) => (Math.ceil(low / step) + count) * step).filter((tick) => tick <= high);
    const tick = (value) => make("span", { textContent: Number(value.toPrecision(6)) }, { left: `${(100 * (value - low)) / (high - low || 1)}%` });
    element("ramp-colors").style.background = `linear-gradient(to right, ${layer.ramp.map(css)})`;
    element("ramp-ticks").replaceChildren(...(high > low ? round : [low]).map(tick));
  }
  const hasWalls = name !== "hazard" && grids.status.includes(0);
  const keys = [
    ...layer.keys,
    hasWalls && { name: "not walkable", color: COLORS.ground },
    hasWalls && { name: "not walkable, in the hazard's path", color: COLORS.threatened },
    hazardTime() > -Infinity && { name: "taken by now", color: COLORS.hazard },
    isShown("people") && { name: "people who get out", color: COLORS.person, shape: "dot" },
    isShown("people") && { name: "people trapped", color: COLORS.trapped, shape: "dot" },
    isShown("refuges") && { name: "refuge", color: COLORS.safe, shape: "peak" },
    picked?.route.length > 1 && { name: "route", color: COLORS.route, shape: "line" },
  ];
  const entry = ({ name, color, shape = "" }) => {
    const item = make("li");
    item.append(make("span", { className: `swatch ${shape}` }, { background: css(color) }), name);
    return item;
  };
  element("legend").replaceChildren(...keys.filter(Boolean).map(entry));
}

function update() {
  const [stop, time] = [chosenStop(), hazardTime()];
  element("delay-minutes").textContent = stop.minutes;
  element("delay").setAttribute("aria-valuetext", `minute ${stop.minutes}, ${stop.amount} trapped`);
  element("trapped").textContent = stop.amount;
  element("marker").setAttribute("cx", `${stop.x}%`);
  element("marker").setAttribute("cy", `${stop.y}%`);
  element("time-minutes").textContent = time > -Infinity ? `at minute ${tenths(time)}` : "not yet come";
  element("time").setAttribute("aria-valuetext", element("time-minutes").textContent);
  if (picked) Object.assign(element("picked"), { textContent: describe(picked), className: "" });
  updateLegend();
  drawSoon();
}

function drawSoon() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function draw() {
  isDrawDue = false;
  const [[width, height], project] = [viewport.size, viewport.projection];
  if (!width || !height) return;
  [canvas.width, canvas.height] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { lineJoin: "round", lineCap: "round", font: "600 12px system-ui, sans-serif", textBaseline: "middle" });
  drawGround(project);
  if (isShown("people")) drawPeople(project);
  if (picked) drawPicked(project);
  if (isShown("refuges")) drawRefuges(project);
  drawScaleBar(height);
  if (canvas.matches(":focus-visible")) {
    const [x, y] = [width / 2, height / 2];
    outlined(new Path2D(`M${x - 9},${y}h18M${x},${y - 9}v18`), "black", 1.5);
  }
  document.body.classList.add("ready");
}

function drawGround(project) {
  const size = Math.max(1, Math.ceil(1 / (Math.min(...viewport.scale) * devicePixelRatio)));
  const settings = { layer: chosenLayer(), delay: chosenStop().delay, time: hazardTime(), showRoads: isShown("roads"), size };
  if (ground.settings !== JSON.stringify(settings)) {
    const image = paintGround(settings);
    Object.assign(ground.canvas, { width: image.width, height: image.height }).getContext("2d").putImageData(image, 0, 0);
    ground.settings = JSON.stringify(settings);
  }
  const [across, down] = viewport.scale;
  pen.imageSmoothingEnabled = false;
  pen.drawImage(ground.canvas, ...project(0, 0), ground.canvas.width * size * across, ground.canvas.height * size * down);
}

/** The trapped are drawn last, larger, and with a rim, so that color is not their only sign. */
function drawPeople(project) {
  const stop = element("delay").valueAsNumber;
  const crowding = Math.sqrt((viewport.size[0] * viewport.size[1]) / people.length);
  const radius = Math.min(3.5, Math.max(0.7, crowding * 0.2 * Math.sqrt(viewport.zoom)));
  for (const isTrapped of [false, true]) {
    Object.assign(pen, { fillStyle: css(isTrapped ? COLORS.trapped : COLORS.person), strokeStyle: "#4a1c00", lineWidth: radius / 3 });
    for (let dot = 0; dot < people.length; dot += 4) {
      if (stop >= people[dot + 3] !== isTrapped) continue;
      pen.beginPath();
      pen.arc(...project(people[dot], people[dot + 1]), isTrapped ? radius + 1.2 : radius, 0, 2 * Math.PI);
      pen.fill();
      if (isTrapped) pen.stroke();
    }
  }
}

function drawPicked(project) {
  const path = new Path2D();
  picked.route.forEach((at) => path.lineTo(...project(...centerOf(at))));
  outlined(path, css(COLORS.route), 3);
  const ring = new Path2D();
  ring.arc(...project(...centerOf(picked.at)), 7, 0, 2 * Math.PI);
  outlined(ring, css(COLORS.route), 2.5);
}

/** A name is left out where it would cover another. */
function drawRefuges(project) {
  const used = [];
  for (const { name, at } of data.refuges) {
    const [x, y] = project(...at);
    const peak = new Path2D(`M${x},${y - 7}l7,12h-14z`);
    outlined(peak, "black", 1.5);
    pen.fillStyle = css(COLORS.safe);
    pen.fill(peak);
    const width = pen.measureText(name).width;
    const left = x + 12 + width > viewport.size[0] ? x - 12 - width : x + 12;
    if (used.some((other) => Math.abs(other.y - y) < 14 && other.left < left + width && left < other.left + other.width)) continue;
    used.push({ left, y, width });
    label(name, left, y);
  }
}

function drawScaleBar(height) {
  const metersPerPixel = data.meters[0] / viewport.scale[0];
  const meters = roundStep(50 * metersPerPixel);
  const length = meters / metersPerPixel;
  outlined(new Path2D(`M12,${height - 19}v6h${length}v-6`), "black", 1.5);
  label(meters >= 1000 ? `${meters / 1000} km` : `${Number(meters.toPrecision(1))} m`, length + 20, height - 15);
}

function outlined(path, color, width) {
  Object.assign(pen, { strokeStyle: "white", lineWidth: width + 3 }).stroke(path);
  Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke(path);
}

function label(text, x, y) {
  Object.assign(pen, { strokeStyle: "white", lineWidth: 3, fillStyle: "black" }).strokeText(text, x, y);
  pen.fillText(text, x, y);
}

document.querySelector(".panel").addEventListener("input", update, { capture: true });
element("zoom-in").addEventListener("click", () => viewport.zoomBy(2));
element("zoom-out").addEventListener("click", () => viewport.zoomBy(0.5));
element("zoom-all").addEventListener("click", () => viewport.showAll());
["focus", "blur"].forEach((change) => canvas.addEventListener(change, drawSoon));
player(element("play"), element("time"), 90);
update();
