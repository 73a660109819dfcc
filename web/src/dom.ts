import type { Color } from "./protocol";

export const element = <Kind extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as Kind;
export const field = (id: string) => element<HTMLInputElement>(id);
export const css = (color: Color) => `rgb(${color})`;

/** Text among the children stays text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: object, ...children: (Node | string)[]): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function swatch(color: Color): HTMLElement {
  const made = make("span", { className: "swatch" });
  made.style.background = css(color);
  return made;
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function enable(id: string, isEnabled: boolean) {
  element(id).ariaDisabled = String(!isEnabled);
}

/** Ctrl-Z, unless a field has its own use for it. */
export function isUndoKey(event: KeyboardEvent): boolean {
  const isTyping = (event.target as Element).matches("textarea, input:not([type=radio], [type=range], [type=checkbox])");
  return (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z" && !isTyping;
}
