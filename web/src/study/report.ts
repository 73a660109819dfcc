// The report itself, in a frame. Its `report.js` tells of its map, and of each pick.

import { element, make } from "../dom";

/** `MapView` in `viewport.js`. */
interface Viewport {
  cols: number;
  rows: number;
  zoom: number;
  center: number[];
  /** A cell's width and height in pixels. */
  scale: number[];
}

export class Report {
  /** Gets a position in cells, and a cell's width in pixels. True keeps the report from describing that place. */
  onPick: (position: [number, number], cellWidth: number) => boolean = () => false;
  onKey: (event: KeyboardEvent) => void = () => {};
  onPage: (page: Document) => void = () => {};
  private shown: { frame: HTMLIFrameElement; viewport: Viewport } | null = null;

  constructor() {
    addEventListener("resize", () => this.shown && fitMap(this.shown.frame));
  }

  clear() {
    this.shown?.frame.remove();
    this.shown = null;
  }

  /** The last one stays up until this one is ready, and hands on its view. */
  async show(html: string) {
    const frame = make("iframe", { className: "coming", title: "The study's report", srcdoc: html });
    const ready = new Promise<Event>((resolve) => frame.addEventListener("map", resolve));
    element("report").append(frame);
    const viewport = ((await ready) as CustomEvent<Viewport>).detail;
    const page = frame.contentDocument!;
    frame.addEventListener("pick", (event) => this.onPick((event as CustomEvent).detail, viewport.scale[0]) && event.preventDefault());
    page.addEventListener("keydown", (event) => this.onKey(event));
    this.onPage(page);
    embed(frame, page);

    const before = this.shown;
    const focused = before?.frame === document.activeElement && before?.frame.contentDocument?.activeElement?.id;
    if (before) handOn(before.frame.contentDocument!, page);
    if (before?.viewport.cols === viewport.cols && before.viewport.rows === viewport.rows) {
      Object.assign(viewport, { zoom: before.viewport.zoom, center: before.viewport.center });
    }
    frame.className = "";
    this.clear();
    this.shown = { frame, viewport };
    if (focused) page.getElementById(focused)?.focus({ preventScroll: true });
  }
}

/** Makes it part of this page, with the map first, and no scroll bar or delay of its own. */
function embed(frame: HTMLIFrameElement, page: Document) {
  page.head.append(make("style", {}, "html { overflow: hidden } main { max-width: none; padding: 4px } #title, #delay-control { display: none } #finding { margin-top: 14px; font-size: 1.2rem }"));
  page.querySelector("main")?.prepend(page.querySelector(".study")!);
  // In such a frame, a link to a part of it would load the whole page again.
  page.querySelectorAll<HTMLAnchorElement>("a[href^='#']").forEach((link) => {
    link.onclick = (event) => {
      event.preventDefault();
      page.querySelector(link.hash)?.scrollIntoView({ block: "center" });
    };
  });
  const fitHeight = () => (frame.style.height = `${page.documentElement.offsetHeight}px`);
  fitMap(frame);
  fitHeight();
  new ResizeObserver(() => requestAnimationFrame(fitHeight)).observe(page.documentElement);
}

/** The report would go by the frame's height, which follows the report's. */
function fitMap(frame: HTMLIFrameElement) {
  const map = frame.contentDocument?.getElementById("map");
  map?.style.setProperty("height", `${Math.max(300, Math.min(innerHeight - 280, frame.clientWidth || innerWidth))}px`);
}

/** The layer and the overlays that were chosen. */
function handOn(from: Document, to: Document) {
  const choices = (page: Document) => [...page.querySelectorAll<HTMLInputElement>("#layers input, #overlays input")];
  for (const choice of choices(to)) {
    const before = choices(from).find(({ id, value }) => id === choice.id && value === choice.value);
    if (before && before.checked !== choice.checked && (before.checked || choice.type === "checkbox")) choice.click();
  }
}
