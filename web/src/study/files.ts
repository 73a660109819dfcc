// The files that a study reads: the demo's, or the user's own.

import { element } from "../dom";
import { unpack } from "../engine";
import type { Bytes, Guess } from "../protocol";

/** By name. */
export type Files = Map<string, Bytes>;
export type Chosen = [string, File][];

/** Some files that go together. */
export interface Dossier {
  files: Files;
  guesses: Guess[];
  isDemo: boolean;
  /** Whether they are too large to be read here, so that only their names are. */
  isTooLarge: boolean;
}

export const MOST_BYTES = 500e6;

export async function demoFiles(): Promise<Files> {
  const packed: Record<string, string> = JSON.parse(element("town").textContent);
  return new Map(await Promise.all(Object.entries(packed).map(async ([name, text]) => [name, await unpack(text)] as const)));
}

export async function read(chosen: Chosen): Promise<Files> {
  return new Map(await Promise.all(chosen.map(async ([name, file]) => [name, new Uint8Array(await file.arrayBuffer())] as const)));
}

/** Whatever was dropped, with all that is in its folders. */
export async function dropped(transfer: DataTransfer): Promise<Chosen> {
  // The browser empties these once the event is over.
  const items = [...transfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const found = items.map(([entry, file]): Chosen | Promise<Chosen> => (entry?.isDirectory ? filesInFolder(entry) : file ? [[file.name, file]] : []));
  return (await Promise.all(found)).flat();
}

/** Chromium lets no page that was opened from a disk look into a dropped folder. */
function filesInFolder(folder: FileSystemEntry): Promise<Chosen> {
  return filesIn(folder).catch(() => {
    throw new Error(`This browser does not let the page read the dropped folder ${folder.name}. Use “choose a folder”, or drop its files.`);
  });
}

/** Those that an input has been given. In a folder, they keep their paths. */
export function chosenIn(input: HTMLInputElement): Chosen {
  const all = [...(input.files ?? [])].map((file): [string, File] => [file.webkitRelativePath || file.name, file]);
  return all.filter(([path]) => !path.includes("/."));
}

async function filesIn(entry: FileSystemEntry): Promise<Chosen> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((found, failed) => (entry as FileSystemFileEntry).file(found, failed))]];
  const [reader, entries] = [(entry as FileSystemDirectoryEntry).createReader(), [] as FileSystemEntry[]];
  const nextBatch = () => new Promise<FileSystemEntry[]>((found, failed) => reader.readEntries(found, failed));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) entries.push(...batch);
  return (await Promise.all(entries.map(filesIn))).flat();
}

export function download(name: string, bytes: Bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
