// Finds room for the names of markers, so that none covers another.

const LINE_HEIGHT = 14;
const MARKER_RADIUS = 8;
/** How far from its marker a name may stand, nearest first, and in which directions. */
const GAPS = [11, 26, 44, 66, 92, 124, 160];
const DIRECTIONS = [0, 8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 7, 13, 3, 11, 5].map((sixteenths) => (sixteenths * Math.PI) / 8);

export const overlap = (a, b) => a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

/**
 * Gives each marker that finds room a `box` for its name, and the `anchor` where a line from it meets
 * the box. Markers have `x`, `y` and their name's `width`. Boxes keep off those that are `taken`, and join them.
 */
export function placeLabels(markers, [width, height], taken) {
  const around = ({ x, y }) => ({ left: x - MARKER_RADIUS, top: y - MARKER_RADIUS, width: 2 * MARKER_RADIUS, height: 2 * MARKER_RADIUS });
  taken.push(...markers.map(around));
  const isFree = (box) => box.top >= 0 && box.top + box.height <= height && !taken.some((other) => overlap(box, other));
  return markers.flatMap((marker) => {
    for (const gap of GAPS) {
      for (const angle of DIRECTIONS) {
        const [across, down] = [Math.cos(angle), Math.sin(angle)];
        const [x, y] = [marker.x + gap * across, marker.y + gap * down];
        // The box lies beyond the anchor, and slides to stay on the map.
        const left = Math.max(2, Math.min(x - (marker.width * (1 - Math.sign(Math.round(4 * across)))) / 2, width - marker.width - 2));
        const box = { left, top: y - (LINE_HEIGHT * (1 - down)) / 2, width: marker.width, height: LINE_HEIGHT };
        if (!isFree(box)) continue;
        taken.push(box);
        return [{ ...marker, box, anchor: gap > GAPS[0] && [x, y] }];
      }
    }
    return [];
  });
}
