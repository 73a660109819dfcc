// What the page must be able to say in a language. The engine words the puzzles themselves.

import type { Beat, Cell, Lesson, Method, Nouns, Puzzle } from "../protocol";

export type Label =
  | "playground" | "study" | "puzzle" | "answer" | "goThere" | "drawWith" | "undo" | "howToDraw" | "method" | "queue"
  | "tryMistake" | "noMistake" | "input" | "rows" | "columns" | "case" | "kind" | "generate" | "translation" | "privacy"
  | "play" | "pause" | "back" | "forward" | "step" | "grid" | "rightRule" | "withMistake" | "linkHolds" | "linkTooLong"
  | "tooLargeToDraw" | "mistakeNotRun" | "tooLargeForBrowser" | "differs" | "leavesQueue" | "walkerTime" | "frontTime"
  | "format" | "runRescan";

/** In each text, a noun's name between braces stands for the puzzle's word. */
export interface Language {
  code: "en" | "ko";
  /** As its own speakers write it. */
  name: string;
  labels: Record<Label, string>;
  /** The start, the loop, the two halves of a step, and the answer. */
  methods: Record<Method, [string, string, string, string, string]>;
  fill(text: string, nouns: Nouns): string;
  title(puzzle: Puzzle): string;
  place(cell: Cell): string;
  level(step: number, count: number): string;
  caption(beat: Beat, counts: Counts, method: Method): string;
  /** For the cells where the walker would arrive together with the hazard. */
  tie(cells: Cell[]): string;
  /** The titles of the queue and of the rescan, with the cells that each has looked at. */
  effort(looks: [number, number]): [string, string];
  lesson(lesson: Lesson, clause: string): string;
}

/** The cells in the newest level of each queue. */
export interface Counts {
  front: number;
  walker: number | undefined;
}

/** The answers to all cases, in a line. */
export const inLine = (answers: string[]) => answers.join(", ").replaceAll("\n", " ");
