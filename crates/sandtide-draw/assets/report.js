// Joins the report's controls to its map.
/* global data, element, player, MapView, Painter, layers, placeAt, describe, tenths, showLegend, OPACITY */

const canvas = element("map");
const grid = { cols: data.cols, rows: data.rows, aspect: data.meters[1] / data.meters[0] };
const viewport = new MapView(canvas, grid, drawSoon, pick);
const painter = new Painter(canvas, viewport);
const invitation = element("picked").textContent;
let [picked, isDrawDue] = [null, false];

/** The slider's first position is before the hazard comes. */
function hazardTime() {
  const [range, slider] = [layers.hazard.range, element("time")];
  const share = (slider.valueAsNumber - 1) / (slider.max - 1);
  return range && share >= 0 ? range[0] * (1 - share) + range[1] * share : -Infinity;
}

/** What the controls ask for. */
function currentView() {
  const boxes = [...element("overlays").querySelectorAll("input")];
  const shown = Object.fromEntries(boxes.map((box) => [box.id.replace("show-", ""), box.checked]));
  const layer = document.querySelector("[name=layer]:checked").value;
  return {
    layer,
    shown,
    picked,
    stop: element("delay").valueAsNumber,
    time: hazardTime(),
    fillsGround: layer === "hazard" || !data.keepsToRoads,
    areaOpacity: shown.basemap ? OPACITY.overBasemap : 1,
  };
}

/** Tells a page that holds the report in a frame. False if that page has dealt with it. */
const tellHost = (name, detail) => window.frameElement?.dispatchEvent(new CustomEvent(name, { detail, cancelable: true })) ?? true;

function pick(position, isByFinger) {
  if (position && !tellHost("pick", position)) return;
  const dotReach = currentView().shown.people ? painter.dotRadius() + (isByFinger ? 10 : 3) : 0;
  picked = position && placeAt(position, viewport.scale, dotReach);
  update();
}

function update() {
  const view = currentView();
  const { minutes, amount, x, y, isOwn } = data.stops[view.stop];
  const hazard = view.time > -Infinity ? `at minute ${tenths(view.time)}` : "not yet come";
  element("delay-minutes").textContent = minutes;
  element("delay").setAttribute("aria-valuetext", `minute ${minutes}, ${amount} trapped`);
  element("trapped").textContent = amount;
  Object.entries({ cx: `${x}%`, cy: `${y}%`, visibility: isOwn ? "hidden" : "visible" }).forEach((setting) => element("marker")?.setAttribute(...setting));
  element("time-minutes").textContent = hazard;
  element("time").setAttribute("aria-valuetext", hazard);
  if (data.hasHazard) element("caption").textContent = `The map is for leaving at minute ${minutes}: ${element("trapped").parentElement.textContent}. It shows the hazard ${view.time > -Infinity ? hazard : "before it comes"}.`;
  element("picked").textContent = picked ? describe(picked, view.stop) : invitation;
  element("answer").classList.toggle("given", Boolean(picked));
  element("clear").hidden = !picked;
  showLegend(view);
  drawSoon();
}

function drawSoon() {
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function draw() {
  isDrawDue = false;
  painter.draw(currentView());
  document.body.classList.add("ready");
}

document.querySelector(".panel").addEventListener("input", update, { capture: true });
document.addEventListener("keydown", (event) => event.key === "Escape" && pick(null));
element("clear").addEventListener("click", () => pick(null));
element("zoom-in").addEventListener("click", () => viewport.zoomBy(2));
element("zoom-out").addEventListener("click", () => viewport.zoomBy(0.5));
element("zoom-all").addEventListener("click", () => viewport.showAll());
["focus", "blur"].forEach((change) => canvas.addEventListener(change, drawSoon));
// Paper has its own width, and no next frame.
matchMedia("print").addEventListener("change", draw);
player(element("play"), element("time"), 90);
tellHost("map", viewport);
update();
