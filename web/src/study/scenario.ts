// All that decides a study, and the flags that say it.

import type { Flags, Place, Surroundings } from "../protocol";
import type { Dossier } from "./files";

/** What a file can be. Most are the flag that takes it. */
export const ROLES = {
  hazard: "Hazard",
  depths: "Depths over time",
  safe: "Refuges",
  people: "People",
  roads: "Roads",
  barriers: "Barriers",
  elevation: "Elevation",
  "land-cover": "Land cover",
  classes: "Land cover's classes",
  delay: "Curve of departures",
  "road-speeds": "Speeds by class of road",
  zones: "Zones",
  basemap: "Basemap",
  named: "Named among the other flags",
  unused: "Leave it out",
};
const WITHOUT_FLAG = ["depths", "named", "unused"];
const REPEATED = ["safe", "barriers", ...WITHOUT_FLAG];
/** The settings of `sandtide arrival`, and what `series.rs` calls its result. */
const OF_SERIES = ["threshold", "time-unit"];
const FROM_DEPTHS = "arrival-from-depths.tif";

/** Each file's name, with its role or nothing. */
export type Roles = [string, string][];
/** By flag. `more` holds any others, as they were typed. */
export type Settings = Record<string, string | boolean>;

export interface Change {
  flag: "safe" | "without-refuge" | "barriers";
  values: string[];
  /** What was done, in words. */
  label: string;
}

export interface Scenario {
  dossier: Dossier;
  roles: Roles;
  settings: Settings;
  changes: Change[];
}

function words([flag, value]: [string, string | boolean]): string[] {
  if (typeof value === "boolean" || value === "") return value ? [`--${flag}`] : [];
  // A value that begins with a minus must not be taken for a flag.
  return value.startsWith("-") ? [`--${flag}=${value}`] : [`--${flag}`, value];
}

export const filesAs = (role: string, roles: Roles) => roles.filter(([, own]) => own === role).map(([name]) => name);

export function flagsOf({ roles, settings: { more = "", ...settings }, changes }: Scenario): Flags {
  const flags = Object.keys(ROLES).filter((role) => !WITHOUT_FLAG.includes(role));
  const depths = filesAs("depths", roles);
  // Naming any refuge would otherwise put an end to the usual ones.
  const keepsSpared = changes.some(({ flag }) => flag !== "barriers") && filesAs("safe", roles).length === 0 && !String(more).includes("--safe");
  const study = [
    ...words(["hazard", depths.length > 0 ? FROM_DEPTHS : ""]),
    ...flags.flatMap((flag) => filesAs(flag, roles).flatMap((name) => words([flag, name]))),
    ...words(["safe", keepsSpared ? "spared" : ""]),
    ...Object.entries(settings).filter(([flag]) => !OF_SERIES.includes(flag)).flatMap(words),
    ...changes.flatMap(({ flag, values }) => values.flatMap((value) => words([flag, value]))),
  ];
  const ofSeries = Object.entries(settings).filter(([flag]) => OF_SERIES.includes(flag) || flag === "crs");
  return { words: study, more: String(more), series: depths.length > 0 ? [...depths, ...ofSeries.flatMap(words)] : [] };
}

/** What keeps a scenario from being run, if anything. No file that was given goes unused without the user's word. */
export function faultIn({ dossier, roles, settings }: Scenario): string | null {
  const count = (role: string) => filesAs(role, roles).length;
  const unsettled = dossier.guesses.find(({ name }) => filesAs("", roles).includes(name));
  if (unsettled) return `Say what ${unsettled.name} is, or choose “${ROLES.unused}”.${unsettled.fault ? ` It cannot be read as a layer: ${unsettled.fault}` : ""}`;
  const unnamed = filesAs("named", roles).find((name) => !String(settings.more).includes(name));
  if (unnamed) return `The other flags do not name ${unnamed}.`;
  if (count("hazard") + count("depths") === 0) return "Say which file is the hazard, or which are the depths over time.";
  if (count("hazard") > 0 && count("depths") > 0) return "The hazard is one file, or else the depths over time, but not both.";
  if (count("depths") > 0 && !settings.threshold) return "Say from which depth the water counts.";
  if (count("delay") > 0 && settings.delay) return "Give a delay or a file with a curve of departures, but not both.";
  const twice = Object.entries(ROLES).find(([role]) => count(role) > 1 && !REPEATED.includes(role));
  return twice ? `Only one file can have the role “${twice[1]}”.` : null;
}

export const newRefuge = ({ place, label }: Place, kind = "a refuge"): Change => ({ flag: "safe", values: [place], label: `Added ${kind} ${label}` });

/** What a click with a tool does, or why it does nothing. `reach` is in cells. */
export function changeFor(tool: string, { here, road, refuge }: Surroundings, reach: number): Change | string {
  if (tool === "add") return here ? newRefuge(here) : "That is off the map.";
  if (tool === "close") return road && road.cellsAway <= reach + 1 ? { flag: "barriers", values: road.places, label: `Closed the street ${road.label}` } : "There is no open road there.";
  if (!refuge || refuge.cellsAway > reach + 1) return "There is no refuge there.";
  return { flag: "without-refuge", values: [refuge.name], label: `Removed ${refuge.count > 1 ? `all ${refuge.count} refuges called ` : ""}${refuge.label}` };
}
