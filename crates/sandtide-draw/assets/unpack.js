// The data that the page carries, and what every page does with it.

export const element = (id) => document.getElementById(id);
export const data = JSON.parse(element("data").textContent);

export async function unpackBytes(text) {
  const characters = atob(text);
  const packed = new Uint8Array(characters.length).map((_, at) => characters.charCodeAt(at));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function unpackFloats(text) {
  const planes = await unpackBytes(text);
  const count = planes.length / 4;
  const bytes = planes.map((_, at) => planes[(at % 4) * count + (at >> 2)]);
  return new Float32Array(bytes.buffer);
}

/** Lets a button run a slider to its end. Moving the slider by hand pauses it. */
export function player(button, slider, milliseconds) {
  const labels = { play: button.textContent, pause: button.dataset.pause ?? "Pause" };
  let timer = null;
  const isAtEnd = () => slider.valueAsNumber >= Number(slider.max);
  const pause = () => {
    clearInterval(timer);
    timer = null;
    button.textContent = labels.play;
  };
  const moveTo = (value) => {
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    if (isAtEnd()) pause();
  };
  slider.addEventListener("input", (event) => event.isTrusted && pause());
  button.addEventListener("click", () => {
    if (timer !== null) return pause();
    button.textContent = labels.pause;
    timer = setInterval(() => moveTo(slider.valueAsNumber + 1), milliseconds);
    if (isAtEnd()) moveTo(0);
  });
}
