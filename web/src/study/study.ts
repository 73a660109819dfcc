// The study's state, and the controls that change it.

import { element, enable, field, isUndoKey, make } from "../dom";
import { Cancelled, type Engine, Refusal } from "../engine";
import { type Chosen, chosenIn, demoFiles, type Dossier, download, dropped, type Files, MOST_BYTES, read } from "./files";
import { readRoles, readSettings, showError, showRoles, showSeriesFields, tell, writeSettings } from "./form";
import { Report } from "./report";
import { changeFor, faultIn, filesAs, flagsOf, newRefuge, type Scenario } from "./scenario";

const DEMO_SETTINGS = { "off-road": "0.8", delay: "8min" };
/** How far a click may miss a road or a refuge, in pixels. */
const REACH = 24;
/** A second click on one spot within this many milliseconds is part of the first. */
const DOUBLE_CLICK = 700;
const isWindows = navigator.userAgent.includes("Windows");

function isSameTown(one: Scenario, other: Scenario): boolean {
  const hazard = ({ dossier, roles }: Scenario) => ["hazard", "depths"].flatMap((role) => filesAs(role, roles)).map((name) => dossier.files.get(name));
  const [ours, theirs] = [hazard(one), hazard(other)];
  return ours.length === theirs.length && ours.every((bytes, at) => bytes === theirs[at]);
}

export class Study {
  /** Every scenario that has been solved, with its count. The last is shown. */
  private history: { scenario: Scenario; trapped: string }[] = [];
  private report = new Report();
  /** The files in the form. Those of the study that is shown stay until these have been run. */
  private dossier: Dossier = { files: new Map(), guesses: [], isDemo: true, isTooLarge: false };
  private lastPick = { position: [NaN, NaN], time: 0 };
  private work = Promise.resolve();
  private waiting = 0;
  private cancellings = 0;

  constructor(private engine: Engine) {
    engine.onProgress = (share) => share > 0 && (element<HTMLProgressElement>("progress").value = share);
    this.report.onPick = (position, cellWidth) => this.pick(position, cellWidth);
    this.report.onKey = element("study").onkeydown = (event) => void (isUndoKey(event) && this.undo());
    this.listenForFiles();
    element("setup").onsubmit = (event) => {
      event.preventDefault();
      this.queue(() => this.run());
    };
    element("pace").onchange = () => this.changePace();
    element("roles").onchange = showSeriesFields;
    element("best-site").onclick = () => this.addBestSite();
    element("study-undo").onclick = () => this.undo();
    element("download").onclick = () => this.download();
    element("cancel").onclick = () => this.cancel();
    element("demo").onclick = () => this.openDemo();
    addEventListener("beforeunload", (event) => (!this.dossier.isDemo || this.history.length > 1) && event.preventDefault());
    this.openDemo();
  }

  private get scenario(): Scenario | undefined {
    return this.history.at(-1)?.scenario;
  }

  private listenForFiles() {
    for (const input of [field("files"), field("folder")]) {
      input.onchange = () => {
        this.open(Promise.resolve(chosenIn(input)));
        input.value = "";
      };
    }
    // Anywhere on the page, or the browser would leave it to show the file.
    const listen = (page: Document) => {
      page.ondragover = (event) => !event.dataTransfer?.types.includes("Files");
      page.ondrop = (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        element("open-study").click();
        this.open(dropped(event.dataTransfer));
      };
    };
    listen(document);
    this.report.onPage = listen;
  }

  /** Deeds run in order. One that fails or is cancelled leaves the last solved scenario up. */
  private queue(deed: () => Promise<unknown>) {
    const { cancellings } = this;
    const attempt = async () => {
      element("study-error").hidden = true;
      element("progress").removeAttribute("value");
      tell("");
      try {
        if (cancellings !== this.cancellings) throw new Cancelled();
        await deed();
      } catch (error) {
        if (error instanceof Cancelled) tell("Cancelled. Nothing has changed.");
        else showError(error as Error);
        if (this.scenario?.dossier === this.dossier) writeSettings(this.scenario.settings, "#pace");
      }
      this.showBusy(--this.waiting);
    };
    this.showBusy(++this.waiting);
    this.work = this.work.then(attempt);
  }

  private cancel() {
    this.cancellings++;
    this.engine.stop();
  }

  private showBusy(waiting: number) {
    element("study").ariaBusy = String(waiting > 0);
    element("working").hidden = waiting === 0;
    enable("study-undo", this.history.length > 1);
    enable("best-site", this.history.length > 0);
    element("keep").hidden = this.history.length === 0;
  }

  private openDemo() {
    this.queue(async () => {
      this.showFiles(await this.examine(await demoFiles(), { isDemo: true, isTooLarge: false }), []);
      writeSettings(DEMO_SETTINGS, "#study");
      await this.run();
    });
  }

  /** Files join those that are there already, unless those are the demo's. */
  private open(coming: Promise<Chosen>) {
    // It is awaited only in its turn.
    coming.catch(() => {});
    this.queue(async () => {
      const chosen = await coming;
      if (chosen.length === 0) return tell("There were no files in that.");
      const before = this.dossier;
      const isNew = (name: string) => chosen.some(([other]) => other === name);
      const kept = before.isDemo || before.isTooLarge ? [] : [...before.files].filter(([name]) => !isNew(name));
      const sizes = [...kept.map(([, bytes]) => bytes.length), ...chosen.map(([, file]) => file.size)];
      const isTooLarge = sizes.reduce((sum, size) => sum + size) > MOST_BYTES;
      // Their names are still enough to put the command together.
      const added = isTooLarge ? chosen.map(([name]) => [name, new Uint8Array()] as const) : await read(chosen);
      const dossier = await this.examine(new Map([...kept, ...added]), { isDemo: false, isTooLarge });

      const guesses = dossier.guesses.filter(({ name }) => isNew(name));
      const isOfNoUse = guesses.length > 0 && guesses.every(({ role, fault }) => role === "unused" || (fault && !role));
      // A table or a picture is no layer, but may belong to files that are there.
      if (isOfNoUse && !isTooLarge && kept.length === 0) throw new Refusal({ message: `Nothing has changed, since these files hold no layer. ${guesses[0].fault ?? ""}` });
      this.showFiles(dossier, before.isDemo ? [] : readRoles());
      if (before.isDemo) writeSettings({}, "#study");
      element<HTMLDetailsElement>("layers").open = true;
      if (isTooLarge) await this.run();
      else tell("Check which file is which, and run the study. Until then, the last one stays.");
    });
  }

  private async examine(files: Files, kind: Pick<Dossier, "isDemo" | "isTooLarge">): Promise<Dossier> {
    this.engine.setFiles(files);
    const guesses = await this.engine.ask("guess", {});
    return { files, guesses: kind.isTooLarge ? guesses.map((guess) => ({ ...guess, fault: null })) : guesses, ...kind };
  }

  private showFiles(dossier: Dossier, roles: Scenario["roles"]) {
    this.dossier = dossier;
    element("study-name").textContent = dossier.isDemo ? "The demo: a made-up town." : "Your files.";
    element("demo").hidden = dossier.isDemo;
    showRoles(dossier.guesses, roles);
  }

  /** What-ifs are kept while the hazard is the same. */
  private async run() {
    const { dossier, scenario: before } = this;
    const scenario: Scenario = { dossier, roles: readRoles(), settings: readSettings("#study"), changes: [] };
    const fault = faultIn(scenario);
    if (fault) throw new Refusal({ message: dossier.isTooLarge ? `These files are too large for a browser, but not for \`sandtide evacuate\`. ${fault}` : fault });
    if (before && isSameTown(before, scenario)) scenario.changes = before.changes;
    await this.solve(scenario);
    element<HTMLDetailsElement>("layers").open = false;
  }

  /** The flags of a scenario, once the engine has its files. */
  private flagsFor(scenario: Scenario) {
    this.engine.setFiles(scenario.dossier.files);
    return flagsOf(scenario);
  }

  private async solve(scenario: Scenario, earlier = this.history) {
    const flags = this.flagsFor(scenario);
    const command = await this.engine.ask("command", { scenario: flags, isWindows });
    element("instead").textContent = command;
    if (scenario.dossier.isTooLarge) throw new Refusal({ message: `the files come to over ${MOST_BYTES / 1e6} MB`, needsCommand: true });
    const { trapped, withOrders, unit, notes, report } = await this.engine.ask("study", { scenario: flags });
    await this.report.show(report);
    this.history = [...earlier, { scenario, trapped }];
    const alike = earlier.filter((own) => isSameTown(own.scenario, scenario)).map((own) => own.trapped);
    const before = alike.length === 0 ? "" : `(before: ${alike.at(-1)}${alike.length > 1 ? `; at first: ${alike[0]}` : ""})`;
    const texts = { trapped, unit, command, before, ordered: withOrders === null ? "" : `or ${withOrders} with the orders` };
    Object.entries(texts).forEach(([id, text]) => (element(id).textContent = text));
    element("changes").replaceChildren(...scenario.changes.map(({ label }) => make("li", {}, label)));
    element("notes").replaceChildren(...notes.map((note) => make("li", {}, note)));
    if (this.waiting === 1 && scenario.dossier === this.dossier) writeSettings(scenario.settings, "#study");
    if (notes.some((note) => note.startsWith("warning"))) tell("The study has warnings: read them below the map.");
  }

  /** `next` gives a reason in place of a scenario, if there is nothing to do. */
  private whatIf(next: (scenario: Scenario) => Scenario | string | Promise<Scenario | string>) {
    this.queue(async () => {
      const before = this.scenario;
      const scenario = before ? await next(before) : "Run the study first.";
      if (typeof scenario === "string") return tell(scenario);
      await this.solve(scenario);
      if (scenario.changes !== before?.changes) tell(`${scenario.changes.at(-1)?.label}. ${element("status").textContent}`);
    });
  }

  /** While new files wait to be run, the pace is theirs. */
  private changePace() {
    if (this.scenario && this.scenario.dossier !== this.dossier) return;
    this.whatIf((scenario) => {
      const changed = { ...scenario, settings: { ...scenario.settings, ...readSettings("#pace") } };
      return faultIn(changed) ?? changed;
    });
  }

  private pick(position: [number, number], cellWidth: number): boolean {
    const tool = document.querySelector<HTMLInputElement>("[name=tool]:checked")!.value;
    if (tool === "look") return false;
    const { lastPick } = this;
    this.lastPick = { position, time: performance.now() };
    const pixels = cellWidth * Math.hypot(position[0] - lastPick.position[0], position[1] - lastPick.position[1]);
    if (pixels < REACH / 3 && this.lastPick.time - lastPick.time < DOUBLE_CLICK) return true;
    this.whatIf(async (scenario) => {
      const change = changeFor(tool, await this.engine.ask("locate", { scenario: this.flagsFor(scenario), position }), REACH / cellWidth);
      return typeof change === "string" ? change : { ...scenario, changes: [...scenario.changes, change] };
    });
    return true;
  }

  private addBestSite() {
    this.whatIf(async (scenario) => {
      if (!scenario.roles.some(([, role]) => role === "people")) return "Finding the best site needs a file of people.";
      const site = await this.engine.ask("bestSite", { scenario: this.flagsFor(scenario) });
      if (site === null) return "No new refuge would save anyone.";
      return { ...scenario, changes: [...scenario.changes, newRefuge(site, "a refuge at the best site,")] };
    });
  }

  private undo() {
    this.queue(async () => {
      const previous = this.history.at(-2);
      if (!previous) return;
      await this.solve(previous.scenario, this.history.slice(0, -2));
      this.showFiles(previous.scenario.dossier, previous.scenario.roles);
      if (this.waiting === 1) writeSettings(previous.scenario.settings, "#study");
    });
  }

  private download() {
    this.queue(async () => {
      if (this.scenario) download("sandtide-study.zip", await this.engine.zip({ scenario: this.flagsFor(this.scenario), isWindows, withInputs: this.scenario.dossier.isDemo }));
    });
  }
}
