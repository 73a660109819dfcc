// What can be asked of the engine, and what it answers. `crates/sandtide-web` is the other side.

export type Color = [number, number, number];
/** A row and a column, from 0. */
export type Cell = [number, number];
export type Method = "erode" | "spread" | "escape" | "wait" | "melt" | "wear" | "meet";
export type Nouns = Record<"source" | "hazard" | "walker" | "tick" | "wall" | "den", string>;

export interface Puzzle {
  name: string;
  aliases: string[];
  question: string;
  format: string;
  method: Method;
  isSquare: boolean;
  nouns: Nouns;
  brushes: { spelling: string; meaning: string; color: Color }[];
  mistakes: { name: string; clause: string; cure: string }[];
  /** Each one's name, and its label. */
  kinds: [string, string][];
}

/** A step has two halves, and each is a beat. So are the start and the answer. */
export interface Beat {
  number: number;
  step: number;
  phase: "start" | "first" | "second" | "answer";
}

export interface Detail {
  front: number | null;
  walker: number | null;
  /** Its empty neighbors, and its strength. */
  exposure: [number, number] | null;
  isMarked: boolean;
}

export interface Board {
  rows: number;
  cols: number;
  styles: { ground: Color; ink: Color; badge: string | null }[];
  /** Each cell's position in `styles`. */
  looks: number[];
  /** Empty if the grid is large. */
  details: Detail[];
}

export interface Level {
  step: number;
  count: number;
  /** Up to a thousand. */
  cells: Cell[];
}

export interface Lesson {
  right: string[];
  wrong: string[];
  parting: Beat | null;
}

export interface Picture {
  beat: Beat;
  lastBeat: number;
  /** By the rule, and with a mistake if one is run. */
  boards: Board[];
  /** The front's latest levels, and the walker's if there is one. */
  levels: Level[][];
  legend: { color: Color; meaning: string }[];
  route: Cell[];
  /** Where the walker would arrive together with the hazard, in this beat. */
  ties: Cell[];
  /** The cells that a queue and a rescan have looked at so far, if they are compared. */
  effort: [number, number] | null;
  verdict: string;
  lesson: Lesson | null;
}

export interface Sheet {
  puzzle: string;
  input: string;
  /** From 0. */
  case: number;
  mistake: string | null;
  rescan: boolean;
}

export interface View {
  puzzle: string;
  answer: string;
  case: number;
  cases: number;
  /** Null if the grid is too large to draw. */
  picture: Picture | null;
}

export type Change = { cells: Cell[]; brush: number } | { rows: number; cols: number };

/** What follows `sandtide evacuate`. */
export interface Flags {
  words: string[];
  more: string;
  /** What follows `sandtide arrival`, if the hazard is a series of depths. */
  series: string[];
}

export interface Guess {
  name: string;
  role: string | null;
  /** Why it cannot be read. */
  fault: string | null;
}

/** As a flag takes it, and in words. */
export interface Place {
  place: string;
  label: string;
}

export interface Finding {
  trapped: string;
  withOrders: string | null;
  unit: string;
  notes: string[];
  report: string;
}

export interface Surroundings {
  here: Place | null;
  /** The barriers that close the nearest street. */
  road: { places: string[]; label: string; cellsAway: number } | null;
  refuge: { name: string; label: string; count: number; cellsAway: number } | null;
}

/** For each request: what it takes, and what it gives. */
export interface Requests {
  puzzles: [{ lang: string }, Puzzle[]];
  generate: [{ puzzle: string; kind: string; seed: number }, string];
  edit: [Sheet & { lang: string; change: Change }, string];
  show: [Sheet & { lang: string; beat: number | null }, View];
  lesson: [{ puzzle: string; mistake: string }, { input: string; case: number }];
  keep: [{ name: string }, null];
  guess: [object, Guess[]];
  command: [{ scenario: Flags; isWindows: boolean }, string];
  study: [{ scenario: Flags }, Finding];
  locate: [{ scenario: Flags; position: [number, number] }, Surroundings];
  bestSite: [{ scenario: Flags }, Place | null];
  results: [{ scenario: Flags; isWindows: boolean; withInputs: boolean }, null];
}

export interface Refused {
  message: string;
  /** A line and a column, from 1. */
  place?: [number, number] | null;
  needsCommand?: boolean;
}

export type Bytes = Uint8Array<ArrayBuffer>;
/** The first message is the module. */
export type ToWorker = { module: Bytes } | { request: object; bytes: Bytes };
export type FromWorker = { progress: number } | { answer: unknown; bytes: Bytes } | { refusal: Refused; isBroken?: boolean };
