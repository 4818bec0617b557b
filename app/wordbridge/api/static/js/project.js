// The project that the address names, and what this tab remembers for it.

export const DEFAULT = "default";
const PAGE = /^(.*?\/)(?:projects\/([^/]+)\/?)?$/;

// Returns the server's root and the project of a page's address. A proxy may put a prefix before both.
export function placeOf(address) {
  const [, path, project = DEFAULT] = PAGE.exec(address.pathname) ?? [];
  return { root: path && address.origin + path, project };
}

export const { root: ROOT, project: PROJECT } = placeOf(location);
export const addressOf = (project) => (project === DEFAULT ? ROOT : `${ROOT}projects/${project}/`);
// `project` is that of a translation, which has one only where there is a base.
export const isFromBase = (project) => project != null && project !== PROJECT;

// All projects share one storage, so each name in it has the path of its project.
function slot(name, project = PROJECT) {
  const { pathname } = new URL(addressOf(project));
  return pathname === "/" ? `wordbridge-${name}` : `wordbridge-${name} ${pathname}`;
}

const OWNERS_KEY = slot("owner-key", DEFAULT);

export const recall = (name) => sessionStorage.getItem(slot(name));
export const remember = (name, value) => sessionStorage.setItem(slot(name), value);
export const forgetProject = (project) => ["key", "list", "review"].forEach((name) => sessionStorage.removeItem(slot(name, project)));

// Only the owner's key goes to more than one project. A project's key stands before it, and does not replace it.
export const keyInUse = () => recall("key") ?? sessionStorage.getItem(OWNERS_KEY);
export const hidesOwnersKey = () => recall("key") !== null && sessionStorage.getItem(OWNERS_KEY) !== null;

export function keepKey(key, role) {
  if (role !== "owner") return remember("key", key);
  sessionStorage.setItem(OWNERS_KEY, key);
  sessionStorage.removeItem(slot("key"));
}

export function forgetKey() {
  if (recall("key") === null) sessionStorage.removeItem(OWNERS_KEY);
  forgetProject(PROJECT);
}

// A new page is loaded, so nothing that this one holds can reach the other project.
export function enterAsOwner(project, query = "") {
  sessionStorage.removeItem(slot("key", project));
  location.assign(addressOf(project) + query);
}
