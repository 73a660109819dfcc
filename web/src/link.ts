// The part of the page's address after `#`, which holds the playground's state.

/** Longer addresses are cut off by some browsers, and by most places that they are pasted into. */
const LONGEST = 30_000;
/** Browsers allow only so many changes of address a second. */
const PAUSE = 300;
let timer: number | undefined;

export const readLink = () => new URLSearchParams(location.hash.slice(1));

/** Tells whether it fits. If not, the link is left empty, so that it cannot pass for this state. */
export function writeLink(values: Record<string, string | null>): boolean {
  const given = Object.entries(values).filter((pair): pair is [string, string] => pair[1] !== null);
  const link = new URLSearchParams(given).toString().replaceAll("+", "%20");
  const fits = link.length <= LONGEST;
  const write = () => history.replaceState(null, "", `#${fits ? link : ""}`);
  if (timer === undefined) write();
  const isLate = timer !== undefined;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    timer = undefined;
    if (isLate) write();
  }, PAUSE);
  return fits;
}

export function onNewLink(follow: () => void) {
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    timer = undefined;
    follow();
  });
}
