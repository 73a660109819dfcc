// Joins the scripts, the styles, the engine and the demo town into one page. `scripts/build-web` calls it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const TOWN_FILES = ["arrival.tif", "roads.geojson", "refuges.csv", "residents.csv", "elevation.tif", "land-cover.tif", "classes.csv"];
const [engine, town, out] = process.argv.slice(2);

/** @param {string} name */
const source = (name) => fileURLToPath(new URL(`src/${name}`, import.meta.url));
/** @param {string} path */
const packed = (path) => gzipSync(readFileSync(path), { level: 9 }).toString("base64");
/** @type {(name: string, define?: Record<string, string>) => string} */
const bundled = (name, define) =>
  buildSync({ entryPoints: [source(name)], bundle: true, format: "esm", target: "es2022", charset: "utf8", define, write: false }).outputFiles[0].text;

/** @type {Record<string, string>} */
const parts = {
  style: bundled("style.css"),
  script: bundled("main.ts", { WORKER_SOURCE: JSON.stringify(bundled("worker.ts")) }),
  engine: packed(engine),
  town: JSON.stringify(Object.fromEntries(TOWN_FILES.map((name) => [name, packed(join(town, name))]))),
};
writeFileSync(out, readFileSync(source("index.html"), "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
