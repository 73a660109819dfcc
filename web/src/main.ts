// Starts the page, and changes between its two halves.

import { element } from "./dom";
import { Engine, loadModule } from "./engine";
import { onNewLink, readLink, writeLink } from "./link";
import { Playground } from "./playground/playground";
import { Study } from "./study/study";

type Half = "playground" | "study";

async function start() {
  const module = await loadModule();
  const engine = new Engine(module);
  const puzzles = { en: await engine.ask("puzzles", { lang: "en" }), ko: await engine.ask("puzzles", { lang: "ko" }) };
  const playground = new Playground(engine, puzzles);
  let study: Study | null = null;

  function open(half: Half) {
    for (const other of ["playground", "study"]) {
      element(other).hidden = other !== half;
      element(`open-${other}`).ariaCurrent = String(other === half);
    }
    element("language").hidden = half === "study";
    writeLink({ view: half === "study" ? half : null, study: null });
    if (half === "playground") return;
    playground.pause();
    study ??= new Study(new Engine(module));
  }

  function followLink() {
    const link = readLink();
    open(link.get("view") === "study" || link.has("study") ? "study" : "playground");
    playground.follow(link);
  }

  element("open-study").onclick = () => open("study");
  element("open-playground").onclick = () => {
    open("playground");
    playground.resume();
  };
  onNewLink(followLink);
  followLink();
  element("loading").hidden = true;
}

start().catch((error: Error) => {
  element("loading").textContent = `This page needs a browser from 2023 or later, and could not start: ${error.message}`;
});
