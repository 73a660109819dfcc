// The key to the map's colors and signs.
/* global data, element, grids, layers, roundStep, backdropKeys, css, BARRIER, COLORS, OPACITY */

const hasBarriers = grids.cover.includes(BARRIER);

function make(tag, properties, style) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  return made;
}

function showRamp({ range: [low, high], ramp }, opacity) {
  const step = roundStep((high - low) / 6 || 1);
  const round = Array.from({ length: 7 }, (_, count) => (Math.ceil(low / step) + count) * step).filter((tick) => tick <= high);
  const tick = (value) => make("span", { textContent: Number(value.toPrecision(6)) }, { left: `${(100 * (value - low)) / (high - low || 1)}%` });
  Object.assign(element("ramp-colors").style, { background: `linear-gradient(to right, ${ramp.map(css)})`, opacity });
  element("ramp-ticks").replaceChildren(...(high > low ? round : [low]).map(tick));
}

function keysOfPeople(stop) {
  const whom = data.showsHomes ? "people" : "a group with people";
  const tellsFates = data.showsHomes || stop === data.chosen;
  const others = !data.showsHomes ? "a group of 10 or more" : data.hasHazard ? "people who get out" : "people";
  return [
    tellsFates && { name: `${whom} ${data.hasHazard ? "trapped" : "who have no route"}`, color: COLORS.trapped, shape: "rimmed" },
    data.hasCapacities && stop === data.chosen && { name: `${whom} who have no place`, color: COLORS.noPlace, shape: "rimmed" },
    { name: others, color: COLORS.person, shape: "dot" },
  ];
}

export function showLegend({ layer: name, stop, time, shown, picked, areaOpacity, fillsGround, showsTraffic }) {
  const [layer, opacity] = [layers[name], fillsGround ? areaOpacity : 1];
  element("legend-title").textContent = showsTraffic ? "The traffic: wider lines have more people" : layer.title;
  element("ramp").hidden = showsTraffic || !layer.range;
  if (layer.range) showRamp(layer, opacity);
  const keys = [
    ...(showsTraffic ? [] : layer.keys).map((key) => ({ ...key, opacity })),
    showsTraffic && { name: "on the way", color: COLORS.moving, shape: "line" },
    showsTraffic && { name: "a queue of 10 or more", color: COLORS.standing, shape: "line" },
    ...(shown.people ? keysOfPeople(stop) : []),
    shown.refuges && { name: data.hasHazard ? "refuge" : "place", color: COLORS.safe, shape: "peak" },
    shown.refuges && data.refuges[0]?.isNew && { name: "site for a new refuge", color: COLORS.site, shape: "peak" },
    shown.roads && { name: "road", color: COLORS.road, shape: "line" },
    shown.zones && { name: "edge of a zone", color: COLORS.zone, shape: "line" },
    shown.barriers && hasBarriers && { name: "barrier", color: COLORS.barrier },
    ...(name === "hazard" || shown.basemap ? [] : backdropKeys),
    time > -Infinity && { name: "taken by now", color: COLORS.hazard, opacity: OPACITY.hazard },
    picked?.route.length > 1 && { name: "route", color: COLORS.route, shape: "line" },
  ];
  const entry = ({ name, color, shape = "", opacity = 1 }) => {
    const item = make("li");
    item.append(make("span", { className: `swatch ${shape}` }, { background: css(color), opacity }), name);
    return item;
  };
  element("legend").replaceChildren(...keys.filter(Boolean).map(entry));
}
