// What a language must be able to say.

import type { Beat, Cell, Lesson, Method, Nouns, Picture, Puzzle } from "../protocol";

export type Label =
  | "playground" | "study" | "puzzle" | "answer" | "goThere" | "drawWith" | "undo" | "howToDraw" | "method" | "queue"
  | "tryMistake" | "noMistake" | "input" | "rows" | "columns" | "case" | "kind" | "generate" | "translation" | "privacy"
  | "play" | "pause" | "back" | "forward" | "step" | "grid" | "rightRule" | "withMistake" | "linkHolds" | "linkTooLong"
  | "tooLargeToDraw" | "mistakeNotRun" | "tooLargeForBrowser" | "differs" | "leavesQueue" | "walkerTime" | "frontTime";

/** In each text, a noun's name between braces stands for the puzzle's word. */
export interface Language {
  code: string;
  /** As its own speakers write it. */
  name: string;
  labels: Record<Label, string>;
  /** The start, the loop, the two halves of a step, and the answer. */
  methods: Record<Method, [string, string, string, string, string]>;
  fill(text: string, nouns: Nouns): string;
  /** One of the engine's own words or phrases. */
  word(english: string): string;
  title(puzzle: Puzzle): string;
  question(puzzle: Puzzle): string;
  clause(mistake: Puzzle["mistakes"][number], puzzle: Puzzle): string;
  place(cell: Cell): string;
  level(step: number, count: number): string;
  caption(beat: Beat, counts: Counts, method: Method): string;
  verdict(picture: Picture, answer: string, method: Method): string;
  lesson(lesson: Lesson, clause: string): string;
}

/** The cells in the newest level of each queue. */
export interface Counts {
  front: number;
  walker: number | undefined;
}

/** The answers to all cases, in a line. */
export const inLine = (answers: string[]) => answers.join(", ").replaceAll("\n", " ");
