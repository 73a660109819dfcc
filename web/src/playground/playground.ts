// The playground's state, and the controls that change it.

import { element, enable, field, isUndoKey } from "../dom";
import { type Engine, Refusal } from "../engine";
import { writeLink } from "../link";
import type { Board, Cell, Change, Puzzle, Refused, Sheet, View } from "../protocol";
import { english } from "./english";
import { korean } from "./korean";
import type { Language } from "./language";
import { paint } from "./painter";
import { showExplanation, showLabels, showPuzzle, showRefusal } from "./panels";
import { Pencil } from "./pencil";

/** The other puzzles open on a generated input. */
const OPENINGS: Record<string, string> = {
  hedgehog: "7 11\n...X.......\n.X...XXX.X.\n.XXXXXXXXX.\nS.......X.D\nXXXX.XX...X\n......XXXXX\n*XX.......X\n",
  "maze-fire": "7 9\n#########\n#F..#...#\n#.#.#.#.#\n#...J.#.#\n#.###.#..\n#.....#.#\n#########\n",
  "building-fire": "1\n9 7\n#########\n#*..#...#\n#.#.#.#.#\n#...@.#.#\n#.###.#..\n#.....#.#\n#########\n",
  monsters: "7 9\n#########\n#M..#...#\n#.#.#.#.#\n#...A.#.#\n#.###.#..\n#.....#.#\n#########\n",
  sandcastle: "6 9\n.........\n.2.323.2.\n.3459543.\n.3599953.\n.2456542.\n.........\n",
};
const MOST_CHARACTERS = 20e6;
const MOST_UNDONE = 100;
/** In milliseconds. Long stories play faster, and keys that follow each other closely are undone together. */
const [SLOWEST_BEAT, WHOLE_STORY, TYPING_PAUSE] = [650, 20_000, 1000];

export class Playground {
  private sheet: Sheet = { puzzle: "hedgehog", input: OPENINGS.hedgehog, case: 0, mistake: null, rescan: false };
  private earlier: Sheet[] = [];
  /** Null lets the engine choose: the start, or where a mistake first shows. */
  private beat: number | null = null;
  private view: View | null = null;
  private refused: Refused | null = null;
  private language = navigator.language.startsWith("ko") ? korean : english;
  /** The puzzle whose menus are up. */
  private puzzle: Puzzle;
  private pencil: Pencil;
  private work = Promise.resolve();
  private waiting = 0;
  private player: number | null = null;
  private lastTyped = -Infinity;

  constructor(private engine: Engine, private puzzles: Record<Language["code"], Puzzle[]>) {
    this.puzzle = this.named(this.sheet.puzzle);
    this.pencil = new Pencil(element("board"), {
      size: () => this.size(),
      draw: (cells, isNewStroke) => this.edit({ cells, brush: Number(document.querySelector<HTMLInputElement>("[name=brush]:checked")?.value) }, isNewStroke),
      choose: (symbol) => this.chooseBrush(symbol),
      moved: () => this.showBoards(),
    });
    this.listen();
    this.showLanguage();
  }

  follow(link: URLSearchParams) {
    this.language = [english, korean].find(({ code }) => code === link.get("lang")) ?? this.language;
    this.showLanguage();
    this.change(async () => {
      const [puzzle, mistake] = [link.get("puzzle") ?? "hedgehog", link.get("mistake")];
      const sheet = { puzzle, mistake, rescan: !mistake && link.has("rescan"), case: Math.max(0, (Math.floor(Number(link.get("case"))) || 1) - 1) };
      const input = link.get("input");
      if (input !== null) return { ...sheet, input };
      return { ...sheet, ...(mistake ? await this.engine.ask("lesson", { puzzle, mistake }) : { input: await this.opening(puzzle) }) };
    }, this.view !== null);
  }

  resume() {
    this.queue(() => {});
  }

  pause() {
    clearInterval(this.player ?? undefined);
    this.player = null;
    element("play").textContent = this.language.labels.play;
  }

  private listen() {
    const { engine } = this;
    field("puzzle").onchange = () => {
      const puzzle = field("puzzle").value;
      // A text that was refused may well be meant for the puzzle that is now chosen.
      this.change(async ({ input }) => ({ puzzle, input: this.keepsInput() ? input : await this.opening(puzzle), case: 0, mistake: null }));
    };
    field("mistake").onchange = () => {
      const mistake = field("mistake").value || null;
      this.change(async ({ puzzle }) => ({ mistake, rescan: false, ...(mistake && !this.keepsInput() && (await engine.ask("lesson", { puzzle, mistake }))) }));
    };
    field("rescan").onchange = () => {
      const rescan = field("rescan").checked;
      this.change(() => ({ rescan, mistake: null }));
    };
    field("input").oninput = ({ timeStamp }) => {
      const input = field("input").value;
      this.change(() => ({ input }), timeStamp - this.lastTyped > TYPING_PAUSE);
      this.lastTyped = timeStamp;
    };
    element("generate").onclick = () => {
      const [kind, seed] = [field("kind").value, Math.floor(Math.random() * 1e9)];
      this.change(async ({ puzzle }) => ({ input: await engine.ask("generate", { puzzle, kind, seed }), case: 0 }));
    };
    field("rows").onchange = field("cols").onchange = ({ target }) => {
      const changed = target as HTMLInputElement;
      const [rows, cols] = ["rows", "cols"].map((id) => (this.puzzle.isSquare ? changed : field(id)).valueAsNumber);
      if (changed.reportValidity() && rows && cols) this.edit({ rows, cols }, true);
    };
    field("case").onchange = () => {
      const number = field("case").valueAsNumber;
      if (field("case").reportValidity() && number) this.change(() => ({ case: number - 1 }));
    };
    element("undo").onclick = () => this.undo();
    element("playground").onkeydown = (event) => void (isUndoKey(event) && this.undo());
    element("language").onclick = () => {
      this.language = this.otherLanguage();
      this.showLanguage();
      this.resume();
    };
    field("beat").oninput = () => {
      const beat = field("beat").valueAsNumber;
      this.step(() => beat);
    };
    element("back").onclick = () => this.step((beat) => beat - 1);
    element("forward").onclick = () => this.step((beat) => beat + 1);
    element("play").onclick = () => (this.player === null ? this.play() : this.pause());
    addEventListener("resize", () => this.showBoards());
  }

  /** Deeds run in order, each on what the last has left. Only the last of a crowd is shown. */
  private queue(deed: () => void | Promise<void>) {
    const attempt = async () => {
      try {
        await deed();
        if (this.waiting === 1) [this.view, this.refused] = [await this.solve(), null];
      } catch (error) {
        this.refused = error instanceof Refusal ? error.details : { message: String(error) };
      }
      if (--this.waiting === 0) this.show();
    };
    this.waiting++;
    element("playground").ariaBusy = "true";
    this.work = this.work.then(attempt);
  }

  private async solve(): Promise<View> {
    if (this.sheet.input.length > MOST_CHARACTERS) throw new Refusal({ message: "the input has over 20 million characters", needsCommand: true });
    const view = await this.engine.ask("show", { ...this.sheet, lang: this.language.code, beat: this.beat });
    this.sheet = { ...this.sheet, puzzle: view.puzzle, case: view.case };
    this.beat = view.picture?.beat.number ?? null;
    return view;
  }

  private change(changes: (sheet: Sheet) => Partial<Sheet> | Promise<Partial<Sheet>>, isNewStep = true) {
    this.pause();
    this.queue(async () => {
      const changed = { ...this.sheet, ...(await changes(this.sheet)) };
      if (isNewStep) this.earlier = [...this.earlier.slice(-MOST_UNDONE), this.sheet];
      [this.sheet, this.beat] = [changed, null];
    });
  }

  private edit(change: Change, isNewStep: boolean) {
    this.change(async (sheet) => ({ input: await this.engine.ask("edit", { ...sheet, lang: this.language.code, change }) }), isNewStep);
  }

  private undo() {
    this.change((sheet) => {
      // A stroke may have changed nothing.
      while (JSON.stringify(this.earlier.at(-1)) === JSON.stringify(sheet)) this.earlier.pop();
      return this.earlier.pop() ?? {};
    }, false);
  }

  private step(move: (beat: number) => number) {
    this.pause();
    this.queue(() => void (this.beat = Math.max(0, move(this.beat ?? 0))));
  }

  private play() {
    const last = this.view?.picture?.lastBeat ?? 0;
    const pause = Math.max(40, Math.min(SLOWEST_BEAT, WHOLE_STORY / last));
    const stride = Math.ceil((last * pause) / WHOLE_STORY / 2);
    const advance = () => this.queue(() => void (this.beat = this.beat === last ? 0 : Math.min(last, (this.beat ?? 0) + stride)));
    this.player = window.setInterval(() => this.waiting || advance(), pause);
    element("play").textContent = this.language.labels.pause;
    advance();
  }

  private async opening(puzzle: string): Promise<string> {
    return Object.hasOwn(OPENINGS, puzzle) ? OPENINGS[puzzle] : this.engine.ask("generate", { puzzle, kind: "random", seed: 7 });
  }

  private named(name: string): Puzzle {
    return this.puzzles[this.language.code].find((puzzle) => puzzle.name === name || puzzle.aliases.includes(name)) ?? this.puzzle;
  }

  /** Whether the input is someone's text with a fault, which they would not want to paste again. */
  private keepsInput(): boolean {
    return Boolean(this.refused?.place) && this.sheet.input.trim() !== "";
  }

  private otherLanguage() {
    return this.language === english ? korean : english;
  }

  private size(): Cell | null {
    const board = this.view?.picture?.boards[0];
    return board ? [board.rows, board.cols] : null;
  }

  private chooseBrush(key: string): boolean {
    const isTyped = ({ spelling }: { spelling: string }) => spelling.toUpperCase() === ({ "-": "-1", A: "10" }[key.toUpperCase()] ?? "") || spelling.toUpperCase() === key.toUpperCase();
    const radio = document.querySelectorAll<HTMLInputElement>("[name=brush]")[this.puzzle.brushes.findIndex(isTyped)];
    return Boolean(radio && (radio.checked = true));
  }

  private showLanguage() {
    this.puzzle = this.named(this.puzzle.name);
    showLabels(this.language, this.otherLanguage(), this.puzzles[this.language.code]);
    showPuzzle(this.language, this.puzzle);
    this.pause();
  }

  private show() {
    const { language, sheet, view, refused } = this;
    const picture = view?.picture;
    if (this.puzzle !== this.named(sheet.puzzle)) showPuzzle(language, (this.puzzle = this.named(sheet.puzzle)));
    if (field("input").value !== sheet.input) field("input").value = sheet.input;
    field("mistake").value = sheet.mistake ?? "";
    field("rescan").checked = sheet.rescan;
    element("answer").textContent = refused || !view ? "" : view.answer;
    element("drawing").parentElement?.classList.toggle("stale", Boolean(refused));
    showRefusal(language, sheet, refused);
    enable("undo", this.earlier.length > 0);
    if (refused || !picture || this.beat === picture.lastBeat) this.pause();
    if (view && !refused) {
      showExplanation(language, this.puzzle, sheet, view);
      element("case-label").hidden = view.cases < 2;
      Object.assign(field("case"), { max: view.cases, value: view.case + 1 });
      Object.assign(field("beat"), { max: picture?.lastBeat ?? 0, value: this.beat ?? 0 });
      ["rows", "cols"].forEach((id, axis) => (field(id).value = String(this.size()?.[axis] ?? "")));
      this.showBoards();
    }
    element("playground").ariaBusy = "false";
    const link = { puzzle: sheet.puzzle, input: sheet.input, case: sheet.case ? String(sheet.case + 1) : null, mistake: sheet.mistake, rescan: sheet.rescan ? "1" : null, lang: language.code };
    element("link-note").textContent = writeLink(link) ? language.labels.linkHolds : language.labels.linkTooLong;
  }

  private showBoards() {
    const picture = this.view?.picture;
    element("boards").hidden = !picture;
    element("wrong-figure").hidden = !picture?.lesson && !picture?.effort;
    if (!picture) return;
    const [[right, wrong], { cursor }] = [picture.boards, this.pencil];
    paint(element("board"), right, { cursor, route: picture.beat.phase === "start" && !wrong ? picture.route : [] });
    if (wrong) paint(element("wrong-board"), wrong, {});
    if (picture.effort) paint(element("wrong-board"), rescanned(right, picture.beat.phase === "first"), {});
    const ground = cursor && String(right.styles[right.looks[cursor[0] * right.cols + cursor[1]]].ground);
    const key = [...picture.legend, ...this.puzzle.brushes].find(({ color }) => String(color) === ground);
    element("cursor").textContent = cursor ? `${this.language.place(cursor)} ${key?.meaning ?? ""}` : "";
  }
}

/** The same cells, all of which are marked while a scan goes over them. */
function rescanned(board: Board, isScanning: boolean): Board {
  return { ...board, details: board.details.map((detail) => ({ ...detail, isMarked: isScanning })) };
}
