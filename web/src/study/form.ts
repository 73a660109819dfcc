// The study's fields and messages.

import { element, make } from "../dom";
import { Refusal } from "../engine";
import { ROLES, type Scenario } from "./scenario";

const settingFields = () => [...document.querySelectorAll<HTMLInputElement>("#settings [name], #pace [name]")];

export const tell = (text: string) => (element("status").textContent = text);

export function showError(error: Error) {
  const needsCommand = error instanceof Refusal && error.details.needsCommand;
  element("study-error").hidden = false;
  element("study-message").textContent = needsCommand ? `This cannot be done in a browser: ${error.message}. Run this command instead, in the files' folder:` : error.message;
  element("instead").hidden = !needsCommand;
  element("study-error").scrollIntoView({ block: "nearest" });
}

export function readSettings(within: string): Record<string, string> {
  return Object.fromEntries(settingFields().filter((input) => input.closest(within)).map(({ name, value }) => [name, value.trim()]));
}

export function writeSettings(settings: Record<string, string>, within: string) {
  settingFields().filter((input) => input.closest(within)).forEach((input) => (input.value = settings[input.name] ?? ""));
}

export function roleRow(name: string, role: string | null): HTMLElement {
  const choices = Object.entries({ "": "Not used", ...ROLES }).map(([value, text]) => make("option", { value, selected: value === role }, text));
  return make("tr", {}, make("th", {}, name), make("td", {}, make("select", { name, ariaLabel: `What ${name} is` }, ...choices)));
}

const roleFields = () => [...element("roles").querySelectorAll("select")];
export const readRoles = (): Scenario["roles"] => roleFields().map(({ name, value }) => [name, value]);
export const showRoles = (roles: Scenario["roles"]) => roleFields().forEach((select, at) => (select.value = roles[at][1]));
