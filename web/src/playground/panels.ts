// The playground's words: its labels and menus, and all that explains a picture.

import { css, element, field, make, swatch } from "../dom";
import type { Level, Picture, Puzzle, Refused, Sheet, View } from "../protocol";
import { inLine, type Label, type Language } from "./language";
import { MARK } from "./painter";

const LIT_LINES = { start: 0, first: 2, second: 3, answer: 4 };
/** This many characters are shown before the place of an error, and after it. */
const CONTEXT = 30;

const options = (id: string, choices: [string, string][]) => element(id).replaceChildren(...choices.map(([value, text]) => make("option", { value }, text)));

export function showLabels(language: Language, other: Language, puzzles: Puzzle[]) {
  document.documentElement.lang = language.code;
  document.querySelectorAll<HTMLElement>("[data-text]").forEach((holder) => (holder.textContent = language.labels[holder.dataset.text as Label]));
  Object.entries({ back: "back", forward: "forward", beat: "step", board: "grid" } as const).forEach(([id, label]) => (element(id).ariaLabel = language.labels[label]));
  Object.assign(element("language"), { textContent: other.name, lang: other.code });
  options("puzzle", puzzles.map((puzzle) => [puzzle.name, language.title(puzzle)]));
}

export function showPuzzle(language: Language, puzzle: Puzzle) {
  field("puzzle").value = puzzle.name;
  element("question").textContent = puzzle.question;
  element("format").textContent = `${language.labels.format}: ${puzzle.format.replaceAll("`", "")}`;
  options("kind", puzzle.kinds);
  options("mistake", [["", language.labels.noMistake], ...puzzle.mistakes.map((mistake): [string, string] => [mistake.name, mistake.clause])]);
  const usual = Math.max(0, puzzle.brushes.findIndex(({ meaning }, at) => meaning === puzzle.nouns.wall || (!puzzle.nouns.wall && at === Math.min(3, puzzle.brushes.length - 1))));
  const brushes = puzzle.brushes.map(({ spelling, meaning, color }, at) => {
    const isRepeat = meaning === puzzle.brushes[at - 1]?.meaning;
    const radio = make("input", { type: "radio", name: "brush", value: String(at), checked: at === usual });
    return make("label", {}, radio, swatch(color), make("code", {}, spelling), isRepeat ? "" : meaning);
  });
  element("brushes").replaceChildren(element("brushes").querySelector("legend")!, ...brushes);
  const lines = language.methods[puzzle.method].map((line, at) => make("li", { className: at === 2 || at === 3 ? "inner" : "" }, language.fill(line, puzzle.nouns)));
  element("code").replaceChildren(...lines);
}

export function showExplanation(language: Language, puzzle: Puzzle, sheet: Sheet, view: View) {
  const { picture } = view;
  const say = (id: string, text: string) => (element(id).textContent = language.fill(text, puzzle.nouns));
  const mistake = puzzle.mistakes.find(({ name }) => name === sheet.mistake);
  const lesson = picture?.lesson;
  say("lesson", !mistake ? "" : lesson ? `${language.lesson(lesson, mistake.clause)} ${mistake.cure}` : language.labels.mistakeNotRun);
  const titles = picture?.effort ? language.effort(picture.effort) : ["", ""];
  say("right-title", lesson ? `${language.labels.rightRule}: ${inLine(lesson.right)}` : titles[0]);
  say("wrong-title", lesson ? `${language.labels.withMistake}: ${inLine(lesson.wrong)}` : titles[1]);
  say("caption", picture ? caption(language, puzzle, picture) : language.labels.tooLargeToDraw);
  [...element("code").children].forEach((line, at) => (line.ariaCurrent = String(at === (picture && LIT_LINES[picture.beat.phase]))));
  element("legend").replaceChildren(...(picture ? legend(language, puzzle, picture) : []));
  element("queues").replaceChildren(...(picture?.levels ?? []).map((levels, at) => queue(language, puzzle, levels, at === 0 ? "{hazard}" : "{walker}")));
  for (const list of element("queues").querySelectorAll("ol")) list.scrollTop = (list.lastElementChild as HTMLElement).offsetTop;
}

function caption(language: Language, { method }: Puzzle, { beat, levels, lesson, ties, verdict }: Picture): string {
  // With a mistake, the steps go on past the right rule's last.
  if (beat.phase === "answer") return lesson ? element("lesson").textContent : verdict;
  const [front, walker] = levels.map((own) => own[own.length - 1].count);
  const event = language.caption(beat, { front, walker }, method);
  const tie = ties.length > 0 ? language.tie(ties) : "";
  if (!lesson) return `${event} ${tie}`.trim();
  return `${language.labels.withMistake}. ${event}${tie && ` ${language.labels.rightRule}: ${tie}`}`;
}

function legend(language: Language, { nouns }: Puzzle, picture: Picture): HTMLElement[] {
  const { labels } = language;
  const mark = make("span", { className: "swatch" });
  mark.style.border = `3px solid ${css(MARK)}`;
  const time = (sign: string, label: string) => make("li", {}, `${sign} ${language.fill(label, nouns)}`);
  return [
    ...picture.legend.map(({ color, meaning }) => make("li", {}, swatch(color), meaning)),
    make("li", {}, mark, picture.lesson ? labels.differs : labels.leavesQueue),
    time("↖", labels.frontTime),
    ...(picture.levels.length > 1 ? [time("↘", labels.walkerTime)] : []),
  ];
}

function queue(language: Language, { nouns }: Puzzle, levels: Level[], owner: string): HTMLElement {
  const line = ({ step, count, cells }: Level) => {
    const listed = cells.map(([row, col]) => `(${row + 1},${col + 1})`).join(" ") + (count > cells.length ? " …" : "");
    return make("li", {}, make("b", {}, language.fill(language.level(step, count), nouns)), ` ${listed}`);
  };
  return make("section", {}, make("h3", {}, language.fill(owner, nouns)), make("ol", { tabIndex: 0 }, ...levels.map(line)));
}

/** The message, under it the line that it speaks of, and a way to go there. */
export function showRefusal(language: Language, sheet: Sheet, refused: Refused | null) {
  element("error").hidden = !refused;
  element("error-go").hidden = !refused?.place;
  element("error-message").textContent = refused?.message ?? "";
  element("error-place").textContent = refused?.needsCommand ? `${language.labels.tooLargeForBrowser}\nsandtide solve ${sheet.puzzle} input.txt` : "";
  if (refused && !element("playground").hidden) element("error").scrollIntoView({ block: "nearest" });
  if (!refused?.place) return;
  const [[line, column], input] = [refused.place, element<HTMLTextAreaElement>("input")];
  const lines = input.value.split("\n", line);
  const characters = [...(lines[line - 1] ?? "")];
  const first = Math.max(0, column - 1 - CONTEXT);
  element("error-place").textContent = `${characters.slice(first, column + CONTEXT).join("").replaceAll("\t", " ")}\n${" ".repeat(column - 1 - first)}^`;
  element("error-go").onclick = () => {
    const offset = [...lines.slice(0, line - 1), characters.slice(0, column - 1).join("")].join("\n").length;
    input.setSelectionRange(offset, offset + 1);
    input.focus();
  };
}
