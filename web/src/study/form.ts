// The study's fields and messages.

import { element, make } from "../dom";
import { Refusal } from "../engine";
import type { Guess } from "../protocol";
import { ROLES, type Roles, type Settings } from "./scenario";

/** More steps of a series than this share one row. */
const MOST_STEPS_LISTED = 3;

const settingFields = (within: string) => [...document.querySelectorAll<HTMLInputElement>("#settings [name], #pace [name]")].filter((input) => input.closest(within));

export const tell = (text: string) => (element("status").textContent = text);

export function showError(error: Error) {
  const needsCommand = error instanceof Refusal && error.details.needsCommand;
  element("study-error").hidden = false;
  element("study-message").textContent = needsCommand ? `This cannot be done in a browser: ${error.message}. Run this command instead, in the files' folder:` : error.message;
  element("instead").hidden = !needsCommand;
  element("study-error").scrollIntoView({ block: "nearest" });
}

export function readSettings(within: string): Settings {
  return Object.fromEntries(settingFields(within).map(({ name, type, checked, value }) => [name, type === "checkbox" ? checked : value.trim()]));
}

export function writeSettings(settings: Settings, within: string) {
  for (const input of settingFields(within)) {
    if (input.type === "checkbox") input.checked = settings[input.name] === true;
    else input.value = String(settings[input.name] ?? "");
  }
}

/** Each menu, with the files that it is for. */
let menus: [HTMLSelectElement, string[]][] = [];

/** A file has the role that was `chosen` for it, or else the guessed one. */
export function showRoles(guesses: Guess[], chosen: Roles) {
  const roles = new Map(chosen);
  const roleOf = ({ name, role }: Guess) => roles.get(name) || role;
  const steps = guesses.filter((guess) => roleOf(guess) === "depths");
  const rows = steps.length > MOST_STEPS_LISTED ? [steps, ...guesses.filter((guess) => !steps.includes(guess)).map((guess) => [guess])] : guesses.map((guess) => [guess]);
  menus = [];
  const row = (own: Guess[]) => {
    const [first] = own;
    const choices = Object.entries({ "": "Choose what it is…", ...ROLES }).map(([value, text]) => make("option", { value, selected: value === roleOf(first) }, text));
    const menu = make("select", { name: first.name, ariaLabel: `What ${first.name} is` }, ...choices);
    menus.push([menu, own.map(({ name }) => name)]);
    const fault = first.fault ? [make("p", { className: "fault small" }, first.fault)] : [];
    return make("tr", {}, make("th", {}, own.length > 1 ? `${first.name}, and ${own.length - 1} more steps` : first.name, ...fault), make("td", {}, menu));
  };
  element("roles").replaceChildren(...rows.map(row));
  showSeriesFields();
}

export const readRoles = (): Roles => menus.flatMap(([menu, names]) => names.map((name): [string, string] => [name, menu.value]));

export function showSeriesFields() {
  element("series").hidden = !readRoles().some(([, role]) => role === "depths");
}
