// The study's state, and the controls that change it.

import { element, enable, field, isUndoKey, make } from "../dom";
import { Cancelled, type Engine, Refusal } from "../engine";
import { type Chosen, demoFiles, download, dropped, type Files, MOST_BYTES, read } from "./files";
import { readRoles, readSettings, roleRow, showError, showRoles, tell, writeSettings } from "./form";
import { Report } from "./report";
import { changeFor, faultIn, flagsOf, type Scenario } from "./scenario";

const DEMO_SETTINGS = { "off-road": "0.8", delay: "8min" };
/** How far a click may miss a road or a refuge, in pixels. */
const REACH = 24;
const isWindows = navigator.userAgent.includes("Windows");

export class Study {
  /** Every scenario that has been solved on these files, with its count. The last is shown. */
  private history: { scenario: Scenario; trapped: string }[] = [];
  private report = new Report();
  private files: Files = new Map();
  private isDemo = true;
  /** Whether the files are too large to be read here. */
  private isTooLarge = false;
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
    element("pace").onchange = () => this.whatIf((scenario) => ({ ...scenario, settings: { ...scenario.settings, ...readSettings("#pace") } }));
    element("best-site").onclick = () => this.addBestSite();
    element("study-undo").onclick = () => this.undo();
    element("download").onclick = () => this.download();
    element("cancel").onclick = () => this.cancel();
    element("demo").onclick = () => this.openDemo();
    addEventListener("beforeunload", (event) => (!this.isDemo || this.history.length > 1) && event.preventDefault());
    this.openDemo();
  }

  private get scenario(): Scenario | undefined {
    return this.history.at(-1)?.scenario;
  }

  private listenForFiles() {
    field("files").onchange = () => {
      this.open([...(field("files").files ?? [])].map((file) => [file.name, file]));
      field("files").value = "";
    };
    // Anywhere on the page, or the browser would leave it to show the file.
    const listen = (page: Document) => {
      page.ondragover = (event) => !event.dataTransfer?.types.includes("Files");
      page.ondrop = (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        element("open-study").click();
        void dropped(event.dataTransfer).then((chosen) => this.open(chosen));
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
        if (this.scenario) writeSettings(this.scenario.settings, "#pace");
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

  private mayDiscard(): boolean {
    return this.history.length < 2 || confirm("This ends the present study, with its changes. Go on?");
  }

  private openDemo() {
    if (!this.mayDiscard()) return;
    this.queue(async () => {
      [this.isDemo, this.isTooLarge] = [true, false];
      writeSettings(DEMO_SETTINGS, "#study");
      await this.setFiles(await demoFiles());
      await this.run();
    });
  }

  /** Files join those that are there already, unless those are the demo's. */
  private open(chosen: Chosen) {
    if (chosen.length === 0 || !this.mayDiscard()) return;
    this.queue(async () => {
      const kept = this.isDemo || this.isTooLarge ? [] : [...this.files].filter(([name]) => !chosen.some(([other]) => other === name));
      const sizes = [...kept.map(([, bytes]) => bytes.length), ...chosen.map(([, file]) => file.size)];
      if (this.isDemo) writeSettings({}, "#study");
      [this.isDemo, this.isTooLarge] = [false, sizes.reduce((sum, size) => sum + size) > MOST_BYTES];
      element<HTMLDetailsElement>("layers").open = true;
      // Their names are still enough to put the command together.
      const unread = () => chosen.map(([name]) => [name, new Uint8Array()] as const);
      await this.setFiles(new Map([...kept, ...(this.isTooLarge ? unread() : await read(chosen))]));
      if (this.isTooLarge) await this.run();
      else tell("Check which file is which, and run the study.");
    });
  }

  private async setFiles(files: Files) {
    const earlier = new Map(readRoles().filter(([name, role]) => role && this.files.get(name) === files.get(name)));
    [this.files, this.history] = [files, []];
    this.engine.setFiles(files);
    this.report.clear();
    element("study-name").textContent = this.isDemo ? "The demo: a made-up town." : "Your files.";
    element("demo").hidden = this.isDemo;
    element("trapped").textContent = "…";
    element("before").textContent = "";
    element("roles").replaceChildren();
    const guesses = await this.engine.ask("guess", {});
    element("roles").replaceChildren(...guesses.map(({ name, role }) => roleRow(name, earlier.get(name) ?? role)));
  }

  /** What-ifs are kept while the files keep their roles. */
  private async run() {
    const roles = readRoles();
    const fault = faultIn(roles);
    if (fault) throw new Refusal({ message: this.isTooLarge ? `These files are too large for a browser, but not for \`sandtide evacuate\`. ${fault}` : fault });
    const changes = this.scenario && String(this.scenario.roles) === String(roles) ? this.scenario.changes : [];
    await this.solve({ roles, settings: readSettings("#study"), changes });
    element<HTMLDetailsElement>("layers").open = false;
  }

  private async solve(scenario: Scenario, earlier = this.history) {
    const flags = flagsOf(scenario);
    const command = await this.engine.ask("command", { scenario: flags, isWindows });
    element("instead").textContent = command;
    if (this.isTooLarge) throw new Refusal({ message: `the files come to over ${MOST_BYTES / 1e6} MB`, needsCommand: true });
    const { trapped, unit, notes, report } = await this.engine.ask("study", { scenario: flags });
    await this.report.show(report);
    this.history = [...earlier, { scenario, trapped }];
    const [first, before] = [earlier[0]?.trapped, earlier.at(-1)?.trapped];
    const texts = { trapped, unit, command, before: before === undefined ? "" : `(before: ${before}${earlier.length > 1 ? `; at first: ${first}` : ""})` };
    Object.entries(texts).forEach(([id, text]) => (element(id).textContent = text));
    element("changes").replaceChildren(...scenario.changes.map(({ label }) => make("li", {}, label)));
    element("notes").replaceChildren(...notes.map((note) => make("li", {}, note)));
    if (this.waiting === 1) writeSettings(scenario.settings, "#study");
    showRoles(scenario.roles);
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

  private pick(position: [number, number], cellWidth: number): boolean {
    const tool = document.querySelector<HTMLInputElement>("[name=tool]:checked")!.value;
    if (tool === "look") return false;
    this.whatIf(async (scenario) => {
      const change = changeFor(tool, await this.engine.ask("locate", { scenario: flagsOf(scenario), position }), REACH / cellWidth);
      return typeof change === "string" ? change : { ...scenario, changes: [...scenario.changes, change] };
    });
    return true;
  }

  private addBestSite() {
    this.whatIf(async (scenario) => {
      if (!scenario.roles.some(([, role]) => role === "people")) return "Finding the best site needs a file of people.";
      const value = await this.engine.ask("bestSite", { scenario: flagsOf(scenario) });
      if (value === null) return "No new refuge would save anyone.";
      return { ...scenario, changes: [...scenario.changes, { flag: "safe", value, label: `Added a refuge at the best site, ${value}` }] };
    });
  }

  private undo() {
    this.queue(async () => {
      const previous = this.history.at(-2);
      if (previous) await this.solve(previous.scenario, this.history.slice(0, -2));
    });
  }

  private download() {
    this.queue(async () => {
      if (this.scenario) download("sandtide-study.zip", await this.engine.zip({ scenario: flagsOf(this.scenario), isWindows, withInputs: this.isDemo }));
    });
  }
}
