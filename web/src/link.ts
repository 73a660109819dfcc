// The part of the page's address after `#`, which holds the playground's state.

/** Longer addresses are cut off by some browsers, and by most places that they are pasted into. */
const LONGEST = 30_000;
/** Browsers allow only so many changes of address a second. */
const PAUSE = 300;
let timer: number | undefined;

export const readLink = () => new URLSearchParams(location.hash.slice(1));

/** What the address is about to hold. */
let state = readLink();

/** Changes some of its values, and tells whether it fits. If not, it holds no puzzle, so that it cannot pass for this one. */
export function writeLink(values: Record<string, string | null>): boolean {
  for (const [key, value] of Object.entries(values)) {
    if (value === null) state.delete(key);
    else state.set(key, value);
  }
  const spelled = (link: URLSearchParams) => link.toString().replaceAll("+", "%20");
  const fits = spelled(state).length <= LONGEST;
  const link = spelled(fits ? state : new URLSearchParams([...state].filter(([key]) => key === "lang" || key === "view")));
  const write = () => history.replaceState(null, "", `#${link}`);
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
    state = readLink();
    follow();
  });
}
