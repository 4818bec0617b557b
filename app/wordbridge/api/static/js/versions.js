// The kept versions of a pair or a space, and the way back to one.

import { ensureAccess, offers, post } from "./api.js";
import { action, badge, counted, el, fileNames, muted, table, when } from "./dom.js";

export function versions(path, found, scored = true) {
  if (!found.length) return [el("h3", {}, "Versions"), muted("Seeing the versions needs a key.")];
  const failure = el("div", { role: "status" });
  const serve = (one) =>
    action(failure, "Changing the version…", async () => {
      await ensureAccess("write");
      await post(`${path}/rollback`, { to: one.version });
      dispatchEvent(new Event("store-changed"));
    });
  const hasFiles = found.some((one) => one.documents || one.files.length);
  const files = (one) => [one.documents > 0 && counted(one.documents, "document"), one.files.length > 0 && muted("Its run was given ", fileNames(one.files))];
  const rows = found.map((one) => [
    [one.version, " ", one.served ? badge("good", "served") : offers("write") && el("button", { class: "quiet", onclick: serve(one) }, "Roll back to this")],
    ...(scored ? [one.method, one.verdict, one.p_at_1 == null ? "–" : `${one.p_at_1.toFixed(1)}% (${one.scored_on})`] : []),
    when(one.created),
    ...(hasFiles ? [files(one)] : []),
  ]);
  return [el("h3", {}, "Versions"), failure, table("Versions", ["Version", ...(scored ? ["Method", "Verdict", "First right"] : []), "Made", ...(hasFiles ? ["Files"] : [])], rows, hasFiles && "versions stacking")];
}
