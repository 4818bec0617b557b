// Long lists, a page at a time.

import { count, el } from "./dom.js";
import { href } from "./state.js";

// `load` gives a `total` for an offset and a limit. A page past the end, as in an old link, gives the last.
export async function pageOf(asked, size, load) {
  const number = Math.min(Math.max(1, parseInt(asked) || 1), 1e9);
  const loaded = (page) => load({ offset: (page - 1) * size, limit: size });
  const found = await loaded(number).catch((error) => (error.parameters?.name === "offset" ? loaded(1) : Promise.reject(error)));
  const pages = Math.max(1, Math.ceil(found.total / size));
  return number > pages ? { ...(await loaded(pages)), number: pages, pages } : { ...found, number, pages };
}

// `name` is the page's parameter in the address, and `others` are those that stay.
export function pager({ number, pages }, name, others) {
  const step = (label, page) => page >= 1 && page <= pages && el("a", { id: `${name}-${label}`, href: href({ ...others, [name]: page }) }, label);
  return pages > 1 && el("p", { class: "pager" }, step("Previous", number - 1), el("span", {}, `Page ${count(number)} of ${count(pages)}`), step("Next", number + 1));
}
