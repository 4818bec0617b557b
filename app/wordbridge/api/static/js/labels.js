// Finds each label of a plot a place where it covers no dot and no other label, and is not cut off.

const [GAP, STEP, DIRECTIONS] = [3, 7, 12];

const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// `dots` have x, y, radius and their label's width and height. Returns each label's box.
export function placeLabels(dots, area) {
  const taken = dots.map(({ x, y, radius }) => ({ x: x - radius - 1, y: y - radius - 1, width: 2 * radius + 2, height: 2 * radius + 2 }));
  return dots.map((dot) => {
    const box = nearestFree(dot, area, taken);
    taken.push(box);
    return box;
  });
}

function nearestFree({ x, y, radius, width, height }, area, taken) {
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  let box;
  for (let reach = radius + GAP; reach < area.width + area.height; reach += STEP) {
    for (let turn = 0; turn < DIRECTIONS; turn++) {
      const [across, down] = [Math.cos, Math.sin].map((part) => part((2 * Math.PI * turn) / DIRECTIONS));
      box = {
        x: clamp(x + across * (reach + width / 2) - width / 2, area.x, area.x + area.width - width),
        y: clamp(y + down * (reach + height / 2) - height / 2, area.y, area.y + area.height - height),
        width,
        height,
      };
      if (!taken.some((other) => overlaps(box, other))) return box;
    }
  }
  return box;
}
