import type { Beat, Cell, Method } from "../protocol";
import { inLine, type Language } from "./language";

const cells = (count: number) => `${count.toLocaleString("en")} cell${count === 1 ? "" : "s"}`;
const place = ([row, col]: Cell) => `row ${row + 1}, column ${col + 1}`;
const when = ({ step }: Beat) => (step === 0 ? "at the start" : `in {tick} ${step}`);

/** What happens to the cells of a level, in the two halves of a step without a walker. */
const DEEDS: Partial<Record<Method, [string, string]>> = {
  erode: ["Each adds one to the count of its 8 neighbors", "Sand whose count has reached its strength falls"],
  spread: ["Each looks at its 4 neighbors", "The {hazard} takes those that are open"],
  melt: ["The cheese beside each is exposed", "Exposed cheese melts, and any hole that it opens is outside air"],
  wear: ["From now on, each wears down the ice beside it", "Ice with no height left melts"],
};

export const english: Language = {
  code: "en",
  name: "English",
  labels: {
    playground: "Puzzles",
    study: "Evacuation study",
    puzzle: "Puzzle",
    answer: "Answer",
    goThere: "Go to that place",
    drawWith: "Draw with",
    undo: "Undo",
    howToDraw: "Click or drag on the grid to draw. With the keyboard, arrows move, Space draws, and a symbol draws itself.",
    method: "The method",
    queue: "The queue, level by level, as (row, column)",
    tryMistake: "Switch on a known mistake",
    noMistake: "None: the right rule",
    input: "The input: paste a judge's, or generate one",
    rows: "Rows",
    columns: "Columns",
    case: "Case",
    kind: "Kind",
    generate: "Generate",
    translation: "The Korean text was written by a language model.",
    privacy: "This page makes no requests. Whatever you give it stays on this device.",
    play: "Play",
    pause: "Pause",
    back: "Step back",
    forward: "Step forward",
    step: "Step",
    grid: "The grid",
    rightRule: "The right rule",
    withMistake: "With the mistake",
    linkHolds: "This page's address holds the input, so it can be shared.",
    linkTooLong: "This input is too long for the page's address, so a reload would lose it.",
    tooLargeToDraw: "This grid is too large to draw.",
    mistakeNotRun: "The mistake is not run here: that needs a grid of at most 2,500 cells that the judge could set.",
    tooLargeForBrowser: "This is too large for a browser. Run this instead:",
    differs: "differs",
    leavesQueue: "leaves the queue",
    walkerTime: "the {walker}'s {tick}",
    frontTime: "the {tick} in which it is taken",
    format: "Format",
    runRescan: "Beside the queue, run a rescan, which looks at every cell in every step",
  },
  methods: {
    erode: ["queue every empty cell", "for each wave, while the queue has cells:", "take out one level, and add 1 to the count of each cell's 8 neighbors", "sand whose count reaches its strength falls, and is queued", "answer from the cells that fell"],
    spread: ["queue every {source}", "for each {tick}, while the queue has cells:", "take out one level, and look at each cell's 4 neighbors", "the {hazard} takes the open ones, which are queued", "answer the last {tick}, or -1 if a cell is left"],
    escape: ["queue every {source}, and the {walker}", "for each minute, while the {walker}'s queue has cells:", "spread the {hazard} from one whole level to its open neighbors", "move the {walker} from one whole level to new cells that are still safe", "answer when it first gets out, or that it cannot"],
    wait: ["choose a wait, by binary search", "for each minute:", "spread the {hazard} from one whole level to its open neighbors", "once the wait is over, move the {walker} to new cells that are still safe", "answer the longest wait that gets it out"],
    melt: ["queue the outside air, found from a corner", "for each hour, while cheese is left:", "take out one level, and count it for the cheese beside it", "cheese with enough sides exposed melts; queue it, and any hole that it opens", "answer from the last hour"],
    wear: ["note every cell of sea", "for each year, while the ice is in one piece:", "each cell of ice loses 1 for each side on the sea", "ice with no height left becomes sea, all at once", "answer the year of the split, or 0"],
    meet: ["queue all water, and one swan", "for each day, until the swans meet:", "melt the ice beside one whole level of water, and queue it", "let the swan swim on from where ice had stopped it", "answer the day"],
  },
  fill: (text, nouns) => text.replace(/\{(\w+)\}/g, (gap, name: keyof typeof nouns) => nouns[name] ?? gap),
  title: ({ name, aliases }) => `${name} (${aliases[0]})`,
  place,
  level: (step, count) => `{tick} ${step}, ${cells(count)}`,

  caption({ step, phase }, { front, walker }, method) {
    if (phase === "start") return `Start: the queue holds ${cells(front)}${walker === undefined ? "" : " of the {hazard}, beside the {walker}'s"}. Press Play, or step forward.`;
    const deeds = DEEDS[method];
    if (deeds && phase === "first") return `In {tick} ${step}, a level of ${cells(front)} leaves the queue. ${deeds[0]}.`;
    if (deeds) return `In {tick} ${step}: ${deeds[1].replace(/^./, (first) => first.toLowerCase())}. That queues ${cells(front)}.`;
    if (phase === "first") return `In {tick} ${step}, the ${method === "meet" ? "thaw" : "{hazard}"} comes first: ${cells(front)} taken.`;
    return walker === undefined ? `In {tick} ${step}, the swan swims on.` : `In {tick} ${step}, the {walker} can then reach ${cells(walker).replace("cell", "new cell")}.`;
  },

  tie(ties) {
    const more = ties.length > 1 ? ` and in ${cells(ties.length - 1)} more` : "";
    return `In ${place(ties[0])}${more} it would arrive together with the {hazard}. That is a tie, and a tie loses.`;
  },

  effort: ([queue, rescan]) => [`The queue has looked at ${cells(queue)}`, `The rescan has looked at ${cells(rescan)}`],

  lesson({ right, wrong, parting }, clause) {
    const isWrong = inLine(right) !== inLine(wrong);
    const answers = isWrong ? `It answers ${inLine(wrong)}, where ${inLine(right)} is right.` : "On this input, its answer happens to be right.";
    const steps = parting ? `It first parts from the right rule ${when(parting)}, in the marked cells.` : `The two grids agree at every step${isWrong ? ", so the fault is in how the answer is reached" : ""}.`;
    return `Here ${clause}. ${steps} ${answers}`;
  },
};
