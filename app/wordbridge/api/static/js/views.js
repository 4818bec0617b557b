// The views, grouped by what a user does, and the tabs that lead to them.

import { offers } from "./api.js";
import * as checking from "./checking.js";
import * as consistency from "./consistency.js";
import * as dictionary from "./dictionary.js";
import * as documents from "./documents.js";
import { el } from "./dom.js";
import * as glossary from "./glossary.js";
import * as judge from "./judge.js";
import * as lookup from "./lookup.js";
import * as neighborhoods from "./neighborhoods.js";
import * as projects from "./projects.js";
import * as review from "./review.js";
import * as see from "./see.js";
import * as spaces from "./spaces.js";
import { href } from "./state.js";
import * as training from "./training.js";

const GROUPS = { make: "Make a glossary", review: "Review it", use: "Use it", model: "Look into the model" };

// `name` stands in the address, and `module` has `render(state, pair, store)`. `hasWord` shows the search box, and
// `needsNoPair` offers the view in an empty store too. The view is only for keys that have the `right`, and `isOwn` asks
// for such a key at once. With `usesBase`, its pair is the base's if only that has a model.
export const VIEWS = [
  { group: "make", name: "documents", title: "From documents", module: documents, needsNoPair: true },
  { group: "make", name: "train", title: "Train", module: training, right: "write", needsNoPair: true },
  { group: "make", name: "spaces", title: "Spaces", module: spaces, right: "write", needsNoPair: true },
  { group: "review", name: "review", title: "Review", module: review, right: "review", isOwn: true },
  { group: "review", name: "consistency", title: "Consistency", module: consistency, right: "own", isOwn: true },
  { group: "review", name: "glossary", title: "Glossary", module: glossary, right: "own", isOwn: true },
  { group: "use", title: "Look up", module: lookup, hasWord: true, usesBase: true },
  { group: "use", name: "check", title: "Check", module: checking, needsNoPair: true },
  { group: "use", name: "dictionary", title: "Make a dictionary", module: dictionary },
  { group: "model", name: "judge", title: "Judge", module: judge },
  { group: "model", name: "see", title: "See", module: see, hasWord: true, usesBase: true },
  { group: "model", name: "neighborhoods", title: "Neighbourhoods", module: neighborhoods, hasWord: true, usesBase: true },
  { name: "projects", title: "Projects and keys", module: projects, right: "owner", isOwn: true, needsNoPair: true },
];

export const isOffered = (view) => !view.right || offers(view.right);
export const viewNamed = (name) => VIEWS.find((view) => view.name === name) ?? VIEWS.find((view) => !view.name);

// A group's title leads to its first view, since a narrow screen shows the views of one group only.
export function tabs(shown, possible) {
  const offered = possible.filter((view) => view.group && isOffered(view));
  const tab = (view) => el("li", {}, el("a", { id: `view-${view.name ?? "lookup"}`, href: href({ view: view.name }), "aria-current": view === shown && "page" }, view.title));
  const open = offered.includes(shown) ? shown.group : shown.group && offered[0].group;
  return Object.entries(GROUPS).map(([group, title]) => {
    const views = offered.filter((view) => view.group === group);
    const heading = views.length > 0 && el("a", { id: `group-${group}`, href: href({ view: views[0].name }) }, title);
    return heading && el("div", { class: group === open ? "group open" : "group" }, heading, el("ul", { "aria-labelledby": heading.id }, views.map(tab)));
  });
}
