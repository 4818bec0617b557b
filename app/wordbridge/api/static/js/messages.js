// What the page says of an error: the server's reason, and advice in terms of the page's own controls.

export const CONTROLS = {
  encoding: "Text encoding",
  encoder: "Use the multilingual encoder",
  force: "Serve it even if it fails or is worse",
  "no-dictionary": "Leave the served version's dictionary out",
  neighborhoods: "Find neighbourhoods",
  dictionary: "Dictionary to learn from",
  replace: "Replace a language that exists",
  "replace-documents": "Forget the pair's earlier documents",
  lowercase: "Lower-case the keys",
  "bare-keys": "Remove marks from the keys",
  refit: "Learn everything anew",
  unanswered: "List those with no answer too",
  guess: "Guess words that the vocabulary lacks",
  method: "Method",
};

const control = (name) => `“${CONTROLS[name]}”`;
const underTraining = () => "Make it under “Train”.";

// By the error's code.
const ADVICE = {
  "unknown-pair": underTraining,
  "unknown-language": underTraining,
  "language-exists": ({ language }) => `For another subject, use a name such as ${language}-law. To put this in its place, tick ${control("replace")}.`,
  "language-replaced": () => "Train the pair again under “Train”.",
  "no-model": () => "Add one under “Train”. It learns from the pair's own texts.",
  "unknown-document": () => "Reload the page to see the pair's documents.",
  "no-segments": () => "Make it under “From documents”.",
  "not-bilingual": () => "Give documents as the first and the second set.",
  "no-terms": () => "Use “From documents”.",
  "not-vectors": () => "Use “From documents”.",
  "no-neighborhoods": () => `Train it again with ${control("neighborhoods")}.`,
  "wrong-encoding": () => `Choose its ${control("encoding")}.`,
  "failed-run": () => `To use it all the same, tick ${control("force")}.`,
  "not-served": () => "To serve it all the same, choose it among the versions, under “Judge” or “Spaces”.",
  "too-much-work": () => "Ask for fewer words at a time.",
  "key-needed": () => "Try again, and enter one.",
  "wrong-key": () => "Try again, and enter another.",
  "read-only-key": () => "Try again, and enter one that may write.",
  "role-too-low": () => "Try again, and enter another.",
};

// `cause` is a problem, or the cause of a job's failure.
export function explained({ code, reason, parameters = {} }) {
  if (code === "invalid-parameter" && parameters.rule) {
    const { place, name, rule } = parameters;
    if (place !== "body") return `This link has a value for “${name}” that cannot be used. Remove it from the address.`;
    return name ? `Check “${name.replaceAll("_", " ")}”. ${rule}.` : `${rule}.`;
  }
  return ADVICE[code] ? `${reason}. ${ADVICE[code](parameters)}` : reason;
}

export const failureOf = (job) => (job.cause ? explained(job.cause) : job.error);
