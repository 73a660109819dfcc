// Joins the report's controls to its map.
/* global data, element, player, MapView, Painter, times, placeAt, describe, tenths, showLegend, OPACITY */

const canvas = element("map");
const grid = { cols: data.cols, rows: data.rows, aspect: data.meters[1] / data.meters[0] };
const viewport = new MapView(canvas, grid, drawSoon, pick);
const painter = new Painter(canvas, viewport);
const invitation = element("picked").textContent;
let [picked, isDrawDue] = [null, false];

/** What the controls ask for. */
function currentView() {
  const boxes = [...element("overlays").querySelectorAll("input")];
  const shown = Object.fromEntries(boxes.map((box) => [box.id.replace("show-", ""), box.checked]));
  const layer = document.querySelector("[name=layer]:checked").value;
  const moment = element("time").valueAsNumber;
  return {
    layer,
    shown,
    picked,
    stop: element("delay").valueAsNumber,
    moment,
    time: times[moment],
    showsTraffic: Boolean(data.traffic) && moment > 0,
    areOrdered: element("with-orders")?.checked ?? false,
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
  const hazard = view.time > -Infinity ? `at minute ${tenths(view.time)}` : "before it begins";
  element("delay-minutes").textContent = minutes;
  element("delay").setAttribute("aria-valuetext", `minute ${minutes}, ${amount} trapped`);
  element("trapped").textContent = amount;
  Object.entries({ cx: `${x}%`, cy: `${y}%`, visibility: isOwn ? "hidden" : "visible" }).forEach((setting) => element("marker")?.setAttribute(...setting));
  element("time-minutes").textContent = hazard;
  element("time").setAttribute("aria-valuetext", hazard);
  if (data.hasHazard) element("caption").textContent = `The map is for leaving at minute ${minutes}: ${element("trapped").parentElement.textContent}. It shows ${view.showsTraffic ? `the traffic ${view.areOrdered ? "with" : "without"} orders, and ` : ""}the hazard ${hazard}.`;
  element("picked").textContent = picked ? describe(picked, view.stop) : invitation;
  element("answer").classList.toggle("given", Boolean(picked));
  element("clear").hidden = !picked;
  showLegend(view);
  drawSoon();
}

function moveSlider(id, stop) {
  element(id).value = stop;
  update();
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
element("time").max = times.length - 1;
// The traffic is that of the study's own delay.
if (data.traffic) {
  element("time").addEventListener("input", () => moveSlider("delay", data.chosen));
  element("delay").addEventListener("input", () => moveSlider("time", 0));
}
player(element("play"), element("time"), 120);
tellHost("map", viewport);
update();
