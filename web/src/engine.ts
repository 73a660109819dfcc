// The engine as the page sees it: requests in, promises out, one at a time.

import { element } from "./dom";
import type { Bytes, FromWorker, Refused, Requests, ToWorker } from "./protocol";

declare const WORKER_SOURCE: string;

export class Refusal extends Error {
  constructor(readonly details: Refused) {
    super(details.message);
  }
}

export class Cancelled extends Error {}

/** From gzip in base 64. */
export async function unpack(text: string): Promise<Bytes> {
  const characters = atob(text);
  const packed = new Uint8Array(characters.length);
  for (let at = 0; at < packed.length; at++) packed[at] = characters.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export const loadModule = () => unpack(element("engine").textContent);

export class Engine {
  onProgress: (share: number) => void = () => {};
  private worker: Worker | null = null;
  private files = new Map<string, Bytes>();
  private waiting: { resolve: (reply: { answer: unknown; bytes: Bytes }) => void; reject: (error: Error) => void }[] = [];

  constructor(private module: Bytes) {}

  async ask<Name extends keyof Requests>(ask: Name, request: Requests[Name][0]): Promise<Requests[Name][1]> {
    return (await this.send({ ask, ...request })).answer as Requests[Name][1];
  }

  async zip(request: Requests["results"][0]): Promise<Bytes> {
    return (await this.send({ ask: "results", ...request })).bytes;
  }

  /** From now on, studies read these. */
  setFiles(files: Map<string, Bytes>) {
    if (files === this.files) return;
    this.files = files;
    this.stop();
  }

  /** Ends the work in hand. The next request gets a new worker. */
  stop(reason: Error = new Cancelled()) {
    this.worker?.terminate();
    this.worker = null;
    this.waiting.splice(0).forEach(({ reject }) => reject(reason));
  }

  private send(request: object, bytes: Bytes = new Uint8Array()) {
    const worker = this.worker ?? this.start();
    worker.postMessage({ request, bytes } satisfies ToWorker);
    return new Promise<{ answer: unknown; bytes: Bytes }>((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private start(): Worker {
    const worker = (this.worker = new Worker(workerAddress));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => worker === this.worker && this.receive(data);
    worker.onerror = ({ message }) => this.stop(new Refusal({ message: `this browser cannot run the engine: ${message}` }));
    worker.postMessage({ module: this.module } satisfies ToWorker);
    // If one of these fails, so does the request that follows.
    this.files.forEach((bytes, name) => this.send({ ask: "keep", name }, bytes).catch(() => {}));
    return worker;
  }

  private receive(message: FromWorker) {
    if ("progress" in message) this.onProgress(message.progress);
    else if ("answer" in message) this.waiting.shift()?.resolve(message);
    else if (message.isBroken) this.stop(new Refusal(message.refusal));
    else this.waiting.shift()?.reject(new Refusal(message.refusal));
  }
}
