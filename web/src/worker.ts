// Runs the engine, away from the page. `crates/sandtide-web/src/exports.rs` is the other side.

import type { Bytes, FromWorker, ToWorker } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  make_buffer(which: number, length: number): void;
  buffer_start(which: number): number;
  buffer_length(which: number): number;
  reply(): void;
}

const PROGRESS_INTERVAL = 80;
const send = (message: FromWorker) => postMessage(message);
let engine: Exports;
let [panic, lastProgress] = ["", 0];

// An address of 2 GB or more arrives as a negative number.
const memoryAt = (start: number, length: number) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);
const buffer = (which: number) => memoryAt(engine.buffer_start(which), engine.buffer_length(which));

const page = {
  progress(share: number) {
    if (performance.now() - lastProgress < PROGRESS_INTERVAL) return;
    lastProgress = performance.now();
    send({ progress: share });
  },
  panicked(text: number, length: number) {
    panic = new TextDecoder().decode(memoryAt(text, length));
  },
};

function instantiate(module: WebAssembly.Module): Exports {
  // The library for zip files declares some more imports, which reading and writing them never calls.
  const missing = new Proxy({}, { get: (_, name) => () => { throw new Error((panic = `${String(name)} is missing`)); } });
  const imports = Object.fromEntries(WebAssembly.Module.imports(module).map(({ module }) => [module, missing]));
  return new WebAssembly.Instance(module, { ...imports, page }).exports as unknown as Exports;
}

function reply(request: object, bytes: Bytes): FromWorker {
  [new TextEncoder().encode(JSON.stringify(request)), bytes].forEach((part, which) => {
    engine.make_buffer(which, part.length);
    buffer(which).set(part);
  });
  engine.reply();
  return { ...JSON.parse(new TextDecoder().decode(buffer(0))), bytes: buffer(1).slice() };
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    engine = instantiate(new WebAssembly.Module(data.module));
    return;
  }
  try {
    send(reply(data.request, data.bytes));
  } catch {
    // Running out of memory stops the module without a word.
    const message = panic ? `sandtide has a fault: ${panic}` : "the browser has run out of memory";
    send({ refusal: { message, needsCommand: true }, isBroken: true });
  }
};
