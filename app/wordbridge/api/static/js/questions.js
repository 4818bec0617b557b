// Questions that stay at the top of the page, in every view, until they are answered.

import { el } from "./dom.js";
import { row } from "./forms.js";

const region = document.getElementById("questions");

export const openQuestion = () => region.firstElementChild;

// `choices` has a label for each answer. The user may be typing, so only a question that they asked for `takesFocus`.
export function ask(message, choices, { takesFocus = false } = {}) {
  return new Promise((resolve) => {
    const button = ([answer, label], place) => {
      const onclick = () => {
        box.remove();
        resolve(answer);
      };
      return label && el("button", { type: "button", class: place > 0 && "quiet", onclick }, label);
    };
    const box = el("div", { class: "notice question", role: "alert", tabindex: -1 }, message, row(Object.entries(choices).map(button)));
    region.append(box);
    if (takesFocus) box.focus({ preventScroll: true });
  });
}
