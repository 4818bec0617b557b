// The kept versions of a pair or a space, and the way back to one.

import { ensureAccess, post } from "./api.js";
import { action, badge, el, table, when } from "./dom.js";

export function versions(path, found, scored = true) {
  const failure = el("div", { role: "status" });
  const serve = (one) =>
    action(failure, "Changing the version…", async () => {
      await ensureAccess("write");
      await post(`${path}/rollback`, { to: one.version });
      dispatchEvent(new Event("store-changed"));
    });
  const rows = found.map((one) => [
    [one.version, " ", one.served ? badge("good", "served") : el("button", { class: "quiet", onclick: serve(one) }, "Roll back to this")],
    ...(scored ? [one.method, one.verdict, one.p_at_1 == null ? "–" : `${one.p_at_1.toFixed(1)}% (${one.scored_on})`] : []),
    when(one.created),
  ]);
  return [el("h3", {}, "Versions"), failure, table("Versions", ["Version", ...(scored ? ["Method", "Verdict", "First right"] : []), "Made"], rows)];
}
