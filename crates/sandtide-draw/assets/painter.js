// Draws the map on its canvas.
/* global data, grids, homes, isTrapped, hasNoPlace, paintGround, paintWhere, placeLabels, piecesInView, byColor, placeStreetNames, zoneLines, trace, trafficAt, layers, roundStep, css, BARRIER, COLORS, OPACITY */

/** In meters. */
const STREET_WIDTH = 10;
/** A marker at the map's very edge is moved in by this many pixels, to show whole. */
const MARKER_REACH = 10;
const FONTS = { marker: "600 12px system-ui, sans-serif", street: "11px system-ui, sans-serif" };

const basemap = data.basemap && Object.assign(new Image(), { src: data.basemap.address });
await basemap?.decode();

function toCanvas(image) {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** A function that calls `make` again only when its settings have changed. */
function cached(make) {
  let [known, made] = [null, null];
  return (settings = {}) => {
    if (known !== JSON.stringify(settings)) [known, made] = [JSON.stringify(settings), make(settings)];
    return made;
  };
}

const groundImages = cached((settings) => Object.fromEntries(Object.entries(paintGround(settings)).map(([name, image]) => [name, toCanvas(image)])));
const hazardImage = cached(({ time }) => toCanvas(paintWhere(COLORS.hazard, (at) => grids.hazard[at] <= time && grids.status[at] !== 1)));
// A block may hold both a barrier and trapped ground, which matters more.
const barrierImage = cached(() => toCanvas(paintWhere(COLORS.barrier, (at) => grids.cover[at] === BARRIER && (grids.status[at] < 4 || grids.road[at]))));

export class Painter {
  constructor(canvas, viewport) {
    Object.assign(this, { canvas, viewport, pen: canvas.getContext("2d") });
  }

  /** Dots shrink as they grow many, so that the ground shows between them. */
  dotRadius() {
    const spacing = Math.sqrt((this.viewport.size[0] * this.viewport.size[1]) / homes.x.length);
    return Math.min(3.5, Math.max(0.6, (data.showsHomes ? 0.08 : 0.05) * spacing * Math.sqrt(this.viewport.zoom)));
  }

  draw(view) {
    const { canvas, pen, viewport } = this;
    const [width, height] = viewport.size;
    if (!width || !height) return;
    [canvas.width, canvas.height] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { lineJoin: "round", lineCap: "round", font: FONTS.marker, textBaseline: "middle" });
    this.project = viewport.projection;
    this.pieces = piecesInView(viewport);
    this.drawGround(view);
    if (view.shown.zones && zoneLines) this.drawZones();
    if (view.shown.barriers) data.barriers.forEach((at) => this.drawCross(at));
    if (view.picked) this.drawPicked(view.picked);
    const zoomButtons = { left: width - 140, top: height - 48, width: 140, height: 48 };
    const taken = [zoomButtons, this.drawScaleBar(height), ...(data.north === null ? [] : [this.drawNorth()])];
    if (view.shown.refuges) this.drawRefuges(taken);
    if (view.shown.zones) this.drawZoneNames(taken);
    if (view.shown.roads && this.pieces) this.drawStreetNames(taken);
    if (canvas.matches(":focus-visible")) this.outlined(new Path2D(`M${width / 2 - 9},${height / 2}h18m-9,-9v18`), "black", 1.5);
  }

  drawGround(view) {
    const { layer, stop, time, shown, areaOpacity, showsTraffic } = view;
    const blockPixels = Math.min(...this.viewport.scale) * data.ground.block * devicePixelRatio;
    const size = Math.max(1, Math.ceil(1 / blockPixels));
    const { backdrop, areas, roads } = groundImages({ layer, delay: data.stops[stop].delay, size });
    // Among many homes, thin roads lie over the dots, so that their colors show.
    const areRoadsOnTop = showsTraffic || (data.showsHomes && blockPixels < 4 * devicePixelRatio);
    if (shown.basemap) this.drawImage(basemap, data.basemap.extent, { imageSmoothingEnabled: true });
    else this.drawBlocks(backdrop, size);
    this.drawBlocks(areas, size, { globalAlpha: areaOpacity });
    if (shown.barriers) this.drawBlocks(barrierImage(), 1, { imageSmoothingEnabled: size > 1 });
    if (shown.people && areRoadsOnTop) this.drawHomes(stop);
    this.drawRoads(view, roads, size);
    if (time > -Infinity) this.drawBlocks(hazardImage({ time }), 1, { globalAlpha: OPACITY.hazard });
    if (showsTraffic) this.drawTraffic(view);
    if (shown.people && !areRoadsOnTop) this.drawHomes(stop);
  }

  /** As lines, or else as the `cells` that they pass. */
  drawRoads({ layer, stop, shown, fillsGround, showsTraffic }, cells, size) {
    const { pieces, project } = this;
    if (!pieces || fillsGround) {
      // Where there are no lines, a road's edge is its shadow.
      const edge = shown.roads && !pieces ? 1 : 0;
      this.drawBlocks(cells, size, { shadowColor: css(COLORS.road), shadowOffsetX: edge, shadowOffsetY: edge, globalAlpha: showsTraffic ? 0.2 : 1 });
    }
    if (!pieces) return;
    const all = new Path2D();
    for (const { from, to } of pieces) {
      all.moveTo(...project(...from));
      all.lineTo(...project(...to));
    }
    if (fillsGround || showsTraffic) {
      if (shown.roads) this.stroke(all, css(COLORS.road), 1);
      return;
    }
    const width = Math.max(1.8, (STREET_WIDTH / data.meters[0]) * this.viewport.scale[0]);
    if (shown.roads) this.stroke(all, css(COLORS.road), width + Math.min(2, width / 2));
    this.stroke(all, "white", width);
    for (const { color, path } of byColor(pieces, project, layers[layer], data.stops[stop].delay)) this.stroke(path, css(color), width);
  }

  drawTraffic({ moment, areOrdered }) {
    const { moving, standing } = trafficAt(moment, areOrdered, this.project);
    moving.forEach((path, doublings) => this.stroke(path, css(COLORS.moving), 1 + 0.6 * doublings));
    standing.forEach((path, doublings) => this.stroke(path, css(COLORS.standing), 4 + 1.2 * doublings));
  }

  drawZones() {
    const path = new Path2D();
    for (let line = 0; line < zoneLines.count; line++) trace(path, zoneLines, line, this.project);
    this.pen.setLineDash([7, 5]);
    this.stroke(path, css(COLORS.zone), 1.6);
    this.pen.setLineDash([]);
  }

  drawZoneNames(taken) {
    for (const { name, box } of placeLabels(this.markersInView(data.zones.labels).slice(0, 200), this.viewport.size, taken)) {
      this.write(name, box.left, box.top + box.height / 2, box.width, css(COLORS.zone));
    }
  }

  drawStreetNames(taken) {
    const { pen } = this;
    pen.font = FONTS.street;
    for (const { text, at, angle, width } of placeStreetNames(this.pieces, this.project, this.viewport.size, taken, (text) => pen.measureText(text).width)) {
      pen.save();
      pen.translate(...at);
      pen.rotate(angle);
      this.write(text, -width / 2, 0);
      pen.restore();
    }
    pen.font = FONTS.marker;
  }

  drawBlocks(image, size, style) {
    const extent = [image.width, image.height].map((pixels) => pixels * size * data.ground.block);
    this.drawImage(image, extent, { imageSmoothingEnabled: false, ...style });
  }

  drawImage(image, [cols, rows], style) {
    const { pen, viewport: { scale: [across, down] } } = this;
    pen.save();
    Object.assign(pen, style).drawImage(image, ...this.project(0, 0), cols * across, rows * down);
    pen.restore();
  }

  /** The trapped are larger and have a rim, so that color is not their only sign. */
  drawHomes(stop) {
    const { pen, viewport: { size: [width, height] } } = this;
    const isInView = ([x, y]) => x > -9 && y > -9 && x < width + 9 && y < height + 9;
    const pointsOf = (isOne) => [...homes.x.keys()].filter((home) => isOne(home, stop)).map((home) => this.project(homes.x[home], homes.y[home])).filter(isInView);
    const [others, radius] = [pointsOf((home) => !isTrapped(home, stop)), this.dotRadius()];
    const rimmed = (points, color) => [[points, radius + 1.9, "white"], [points, radius + 0.9, css(color)]];
    for (const [points, reach, color] of [[others, radius, css(COLORS.person)], ...rimmed(pointsOf(hasNoPlace), COLORS.noPlace), ...rimmed(pointsOf(isTrapped), COLORS.trapped)]) {
      pen.fillStyle = color;
      for (const [x, y] of points) {
        pen.beginPath();
        pen.arc(x, y, reach, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  drawCross(at) {
    const [x, y] = this.project(...at);
    this.outlined(new Path2D(`M${x - 5},${y - 5}l10,10m0,-10l-10,10`), css(COLORS.barrier), 3);
  }

  drawPicked({ position, route }) {
    const [path, ring] = [new Path2D(), new Path2D()];
    route.forEach((at) => path.lineTo(...this.project(...at)));
    this.outlined(path, css(COLORS.route), 3);
    ring.arc(...this.project(...position), 7, 0, 2 * Math.PI);
    this.outlined(ring, css(COLORS.route), 2.5);
  }

  /** With their places on the canvas, and their names' widths. */
  markersInView(all) {
    const [width, height] = this.viewport.size;
    const within = (at, side) => Math.min(side - MARKER_REACH, Math.max(MARKER_REACH, at));
    return all.flatMap((marker) => {
      const [x, y] = this.project(...marker.at);
      if (x < -1 || y < -1 || x > width + 1 || y > height + 1) return [];
      return [{ ...marker, x: within(x, width), y: within(y, height), width: Math.min(width - 4, this.pen.measureText(marker.name).width) }];
    });
  }

  /** A name that finds no room appears on zooming in. */
  drawRefuges(taken) {
    const { pen } = this;
    const markers = this.markersInView(data.refuges);
    const labels = placeLabels(markers, this.viewport.size, taken);
    labels.forEach(({ x, y, anchor }) => anchor && this.outlined(new Path2D(`M${x},${y}L${anchor}`), "black", 1));
    for (const { x, y, isNew, isClosure } of markers) {
      const peak = new Path2D(isClosure ? `M${x},${y - 7}l7,7l-7,7l-7,-7z` : `M${x},${y - 7}l7,12h-14z`);
      this.outlined(peak, "black", 1.5);
      Object.assign(pen, { fillStyle: isClosure ? "black" : css(isNew ? COLORS.site : COLORS.safe) }).fill(peak);
    }
    labels.forEach(({ name, box }) => this.write(name, box.left, box.top + box.height / 2, box.width));
  }

  /** Gives the room that it takes, as does the next. */
  drawScaleBar(height) {
    const metersPerPixel = data.meters[0] / this.viewport.scale[0];
    const meters = roundStep(50 * metersPerPixel);
    const length = meters / metersPerPixel;
    this.outlined(new Path2D(`M12,${height - 19}v6h${length}v-6`), "black", 1.5);
    this.write(meters >= 1000 ? `${meters / 1000} km` : `${Number(meters.toPrecision(1))} m`, length + 20, height - 15);
    return { left: 0, top: height - 26, width: length + 66, height: 26 };
  }

  drawNorth() {
    const [x, y, angle] = [26, 34, (data.north * Math.PI) / 180];
    const arrow = new Path2D();
    arrow.addPath(new Path2D("M0,-12l6,22l-6,-5l-6,5z"), new DOMMatrix().translate(x, y).rotate(data.north));
    this.outlined(arrow, "black", 1);
    Object.assign(this.pen, { fillStyle: "black" }).fill(arrow);
    this.write("N", x + 21 * Math.sin(angle) - this.pen.measureText("N").width / 2, y - 21 * Math.cos(angle));
    return { left: x - 28, top: y - 30, width: 56, height: 58 };
  }

  stroke(path, color, width) {
    Object.assign(this.pen, { strokeStyle: color, lineWidth: width }).stroke(path);
  }

  outlined(path, color, width) {
    this.stroke(path, "white", width + 3);
    this.stroke(path, color, width);
  }

  write(text, x, y, room = this.viewport.size[0], color = "black") {
    Object.assign(this.pen, { strokeStyle: "white", lineWidth: 3.5, fillStyle: color }).strokeText(text, x, y, room);
    this.pen.fillText(text, x, y, room);
  }
}
