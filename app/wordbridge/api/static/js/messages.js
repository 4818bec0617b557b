// The server words its messages for the command line too. Here they name the page's own controls.

export const CONTROLS = {
  encoding: "Text encoding",
  encoder: "Use the multilingual encoder",
  force: "Publish even if it fails",
  "if-better": "Keep the served version if this one is worse",
  neighborhoods: "Find neighbourhoods",
  dictionary: "Dictionary to learn from",
  replace: "Replace a language that exists",
  lowercase: "Lower-case the keys",
  "bare-keys": "Remove marks from the keys",
  refit: "Learn everything anew",
  unanswered: "List those with no answer too",
  method: "Method",
};

const REWORDINGS = [
  [/^(?:query|path)\.(\w+):.*/s, (_, name) => `This link has a value for “${name}” that cannot be used. Remove it from the address.`],
  [/^body\.(\w+)[\w.]*: (.*)/s, (_, name, reason) => `Check “${name.replaceAll("_", " ")}”: ${reason.replace(/^(Input|String|List) should/, "it should")}.`],
  [/^body: Value error, /, ""],
  [/put --text before it|add it from documents, with --text/g, "use “From documents”"],
  [/ \(--guess[^)]*\)|; name its folder with --model|, use --device cpu|; use --start auto or a dictionary/g, ""],
  [/(?:make|add) it with `wordbridge [^`]*`/g, "make it under “Judge and train”"],
  [/use POST \/jobs\/induce/g, "ask for fewer words at a time"],
  [/(?<![\w-])--([a-z][a-z-]*)/g, (flag, name) => (CONTROLS[name] ? `“${CONTROLS[name]}”` : flag)],
];

export const plain = (message) => REWORDINGS.reduce((text, [pattern, wording]) => text.replace(pattern, wording), message);
