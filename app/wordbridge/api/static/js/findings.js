// The findings of a check, grouped by term. They can be filtered, dismissed, mended in the glossary, and downloaded.

import { download, ensureAccess, offers, post } from "./api.js";
import { action, badge, baseBadge, card, count, counted, el, field, fill, muted, word } from "./dom.js";
import { choice, row } from "./forms.js";
import { cleaned, writeEntry } from "./writing.js";

const [SHOWN_GROUPS, SHOWN_OF_GROUP, MORE_OF_GROUP] = [30, 5, 50];
const KINDS = { "": "All findings", forbidden: "Forbidden", missing: "Missing", dismissed: "Dismissed" };

// The server counts code points, and JavaScript's strings do not.
export function marked(text, places, mark) {
  const [letters, parts] = [Array.from(text), []];
  let done = 0;
  for (const place of places) {
    parts.push(letters.slice(done, place.start).join(""), mark(letters.slice(place.start, place.end).join(""), place));
    done = place.end;
  }
  return [...parts, letters.slice(done).join("")];
}

// `projects` names the project of each translation, where there is a base.
export const named = (translations, projects, separator, tag = "span") => translations.map((text, place) => [place > 0 && separator, el(tag, {}, word(text)), baseBadge(projects?.[text])]);

const textKey = ({ problem, term, found, source, target }) => JSON.stringify([problem, term, found, source, target]);
const placeKey = (one) => JSON.stringify([one.file, one.segment, one.term, one.found]);

// The filter, the order of the terms and what is unfolded outlive a new check of the same text, so the place is kept.
export function findingsView(pair, onApproved, onDismissed) {
  const [search, kind] = [el("input", { type: "search", dir: "auto", oninput: () => draw() }), choice(KINDS)];
  const [listed, total, output] = [el("div"), el("p", { class: "muted", role: "status" }), el("div", { role: "status" })];
  // A finding that was dismissed just now stays in its place, with the button that takes that back.
  const [dismissed, justChanged, unfolded, typed, drawn] = [new Set(), new Set(), new Map(), new Map(), new Map()];
  let [all, terms, order, shownGroups] = [[], [], [], SHOWN_GROUPS];
  const isDismissed = (one) => dismissed.has(textKey(one));

  kind.addEventListener("change", () => {
    justChanged.clear();
    draw();
  });

  function matching(withJustChanged) {
    const wanted = search.value.trim().toLowerCase();
    const isOfKind = (one) => ["", "dismissed", one.problem].includes(kind.value);
    const isInState = (one) => isDismissed(one) === (kind.value === "dismissed") || (withJustChanged && justChanged.has(textKey(one)));
    const hasText = (one) => [one.term, one.id, one.file ?? "", one.source, one.target].some((text) => text.toLowerCase().includes(wanted));
    return all.filter((one) => isOfKind(one) && isInState(one) && hasText(one));
  }

  function draw() {
    const groups = new Map(order.map((term) => [term, []]));
    for (const one of matching(true)) groups.get(one.term).push(one);
    const filled = [...groups].filter(([, own]) => own.length);
    const moreGroups = () => {
      shownGroups += SHOWN_GROUPS;
      draw();
    };
    drawn.clear();
    fill(listed, filled.slice(0, shownGroups).map(group), filled.length > shownGroups && el("button", { class: "quiet", onclick: moreGroups }, "Show more terms"));
    const shown = matching(false);
    fill(total, `${counted(shown.length, "finding")} of ${counted(new Set(shown.map((one) => one.term)).size, "term")}.`);
  }

  function group([term, own]) {
    const limit = unfolded.get(term) ?? SHOWN_OF_GROUP;
    const more = () => {
      unfolded.set(term, limit + MORE_OF_GROUP);
      draw();
      focusOn(placeKey(own[limit]));
    };
    const heading = el("h4", {}, word(term), " ", badge("count", count(own.length)));
    return el("div", { class: "finding-group" }, heading, own.slice(0, limit).map(finding), own.length > limit && el("button", { class: "quiet", onclick: more }, "Show more of ", word(term)));
  }

  const focusOn = (key) => (drawn.get(key)?.querySelector("input, button") ?? search).focus({ preventScroll: true });

  // Does work that draws the list anew. This finding, or else the next that is left, then stands where this one stood.
  async function inPlace(one, work) {
    const keys = [...drawn.keys()];
    const at = keys.indexOf(placeKey(one));
    const top = drawn.get(keys[at])?.getBoundingClientRect().top;
    await work();
    if (at < 0 || !listed.isConnected || document.activeElement !== document.body) return;
    const heir = [...keys.slice(at), ...keys.slice(0, at).reverse()].find((key) => drawn.has(key));
    if (heir) scrollBy(0, drawn.get(heir).getBoundingClientRect().top - top);
    focusOn(heir);
  }

  async function setDismissed(one, wanted) {
    await ensureAccess("review");
    await post("check/dismissals", { ...pair, findings: [one], dismissed: wanted });
    dismissed[wanted ? "add" : "delete"](textKey(one));
    justChanged.add(textKey(one));
    onDismissed(all.filter((other) => !isDismissed(other)), all.filter(isDismissed));
    await inPlace(one, draw);
  }

  function actions(one, translation) {
    const status = el("div", { role: "status" });
    const toggle = (label, wanted) => el("button", { type: "button", class: "quiet", onclick: action(status, "Saving…", () => setDismissed(one, wanted)) }, label);
    if (isDismissed(one)) return [row(muted("Dismissed for this project."), toggle("Undo", false)), status];
    const remember = () => typed.set(placeKey(one), variant.value);
    const variant = el("input", { dir: "auto", maxlength: 256, required: true, value: typed.get(placeKey(one)) ?? one.found, oninput: remember });
    translation.addEventListener("pointerup", () => {
      const selected = getSelection();
      if (!translation.contains(selected.anchorNode) || !selected.toString().trim()) return;
      variant.value = selected.toString().trim();
      remember();
    });
    const approve = async () => {
      const entry = { source: cleaned(one.term), target: cleaned(variant.value) };
      const { change } = await writeEntry(pair, { ...entry, state: "approved" }, [{ ...entry, state: null }]);
      if (change) await inPlace(one, () => onApproved(one.term, entry.target));
    };
    return [el("form", { class: "row", onsubmit: action(status, "Saving…", approve) }, field(["A variant for ", word(one.term)], variant), el("button", { class: "quiet" }, "Approve"), toggle("Dismiss", true)), status];
  }

  function finding(one) {
    const forbidden = one.found_end ? [{ start: one.found_start, end: one.found_end }] : [];
    const translation = el("p", { dir: "auto" }, marked(one.target, forbidden, (written) => el("mark", { class: "forbidden" }, written)));
    const expected = one.expected.length ? ["expected ", named(one.expected, one.projects, " or ")] : "it has no approved translation";
    const place = [one.file && [" · ", word(one.file)], ` · segment ${count(one.segment)} · id `, word(one.id)];
    const element = el(
      "div",
      { class: "finding" },
      el("p", {}, badge(one.problem), " ", el("strong", {}, word(one.term)), ": ", one.found && [word(one.found), baseBadge(one.projects?.[one.found]), " is used; "], expected, el("span", { class: "muted" }, place)),
      el("p", { class: "muted", dir: "auto" }, marked(one.source, [one], (written) => el("mark", { class: "term" }, written))),
      translation,
      offers("review") && actions(one, translation),
    );
    drawn.set(placeKey(one), element);
    return element;
  }

  const save = action(output, "Writing the file…", async () => muted(`Saved as ${await download("check/report", {}, { ...pair, findings: matching(false), terms })}.`));
  const advice = offers("review") && muted("If the translator's wording is right, select it in the translation or type its dictionary form, and approve it. If the term is meant in another sense, dismiss the finding.");
  const element = card(el("h3", {}, "Findings"), advice, row(field("Show", kind), field("Filter by term, id or text", search), el("button", { class: "quiet", onclick: save }, "Download the report")), output, total, listed);

  // Returns the card, or nothing if there are no findings.
  return function show(checked, isSameText) {
    all = [...checked.findings, ...checked.dismissed].sort((one, other) => one.segment - other.segment);
    terms = checked.terms;
    dismissed.clear();
    checked.dismissed.forEach((one) => dismissed.add(textKey(one)));
    if (!isSameText) {
      [order, shownGroups, search.value, kind.value] = [[], SHOWN_GROUPS, "", ""];
      [justChanged, unfolded, typed].forEach((kept) => kept.clear());
      fill(output);
    }
    const urgent = checked.findings.filter((one) => one.problem === "forbidden");
    order = [...new Set([...order, ...[...urgent, ...terms].map((one) => one.term)])];
    draw();
    return all.length > 0 && element;
  };
}
