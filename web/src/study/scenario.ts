// All that decides a study, and the flags that say it.

import type { Flags, Surroundings } from "../protocol";

/** Each flag that takes a file, and what that file is. */
export const ROLES = {
  hazard: "Hazard",
  safe: "Refuges",
  people: "People",
  roads: "Roads",
  barriers: "Barriers",
  elevation: "Elevation",
  "land-cover": "Land cover",
  classes: "Land cover's classes",
  zones: "Zones",
  basemap: "Basemap",
};

export interface Change {
  flag: "safe" | "without-refuge" | "barriers";
  value: string;
  /** What was done, in words. */
  label: string;
}

export interface Scenario {
  /** Each file's name, with its role or nothing. */
  roles: [string, string][];
  /** By flag. `more` holds any others, as they were typed. */
  settings: Record<string, string>;
  changes: Change[];
}

/** A value that begins with a minus must not be taken for a flag. */
const words = (flag: string, value: string) => (value.startsWith("-") ? [`--${flag}=${value}`] : [`--${flag}`, value]);

export function flagsOf({ roles, settings: { more = "", ...settings }, changes }: Scenario): Flags {
  const files = Object.keys(ROLES).flatMap((flag) => roles.filter(([, role]) => role === flag).map(([name]) => [flag, name]));
  // Naming any refuge would otherwise put an end to the usual ones.
  const keepsSpared = changes.some(({ flag }) => flag !== "barriers") && !roles.some(([, role]) => role === "safe") && !more.includes("--safe");
  const pairs = [
    ...files,
    ...(keepsSpared ? [["safe", "spared"]] : []),
    ...Object.entries(settings).filter(([, value]) => value !== ""),
    ...changes.map(({ flag, value }) => [flag, value]),
  ];
  return { words: pairs.flatMap(([flag, value]) => words(flag, value)), more };
}

/** What keeps these roles from being a study, if anything. */
export function faultIn(roles: Scenario["roles"]): string | null {
  const count = (flag: string) => roles.filter(([, role]) => role === flag).length;
  if (count("hazard") === 0) return "Say which file is the hazard. A series of depths must first become one raster, with `sandtide arrival`.";
  const twice = Object.entries(ROLES).find(([flag]) => count(flag) > 1 && flag !== "safe" && flag !== "barriers");
  return twice ? `Only one file can have the role “${twice[1]}”.` : null;
}

/** What a click with a tool does, or why it does nothing. `reach` is in cells. */
export function changeFor(tool: string, { place, road, refuge }: Surroundings, reach: number): Change | string {
  if (tool === "add") return place ? { flag: "safe", value: place, label: `Added a refuge at ${place}` } : "That is off the map.";
  if (tool === "close") return road && road.cellsAway <= reach + 1 ? { flag: "barriers", value: road.place, label: `Closed the road at ${road.place}` } : "There is no open road there.";
  if (!refuge || refuge.cellsAway > reach + 1) return "There is no refuge there.";
  return { flag: "without-refuge", value: refuge.name, label: `Removed ${refuge.count > 1 ? `all ${refuge.count} refuges called ` : ""}${refuge.label}` };
}
