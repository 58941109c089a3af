// Where a page's data comes from: the page itself in a report, and the server in a dashboard. resources.cc writes it.

export type Value = string | number | boolean;

/** Times are seconds since 1970, by the server's clock. */
export interface Sweep {
  id: number;
  name: string;
  owner: string;
  /** Whether some worker has each of its builds. */
  served: boolean;
  submitted: number;
  finished: number | null;
  now: number;
  points: number;
  pending: number;
  succeeded: number;
  failed: number;
  cached: number;
  running: number;
  runningDone: number;
  holdups: string[];
  pointsInBlock: number;
}

export interface Worker {
  name: string;
  sweep: number;
  user: string;
  slots: number;
  builds: string[];
  held: number;
  finished: number;
  draining: boolean;
  setAside: string;
}

export interface Overview {
  sweeps: Sweep[];
  workers: Worker[];
}

export interface Failure {
  cause: string;
  example: string;
  points: number[];
}

/** One experiment's rows in a block. Columns are base64: bytes for states, int16 for levels and float64 for metrics. */
export interface Stretch {
  document: number;
  name: string;
  first: number;
  states: string;
  params: { name: string; levels: Value[]; cells: string }[];
  metrics: { name: string; cells: string }[];
  failures: Failure[];
}

export interface Point {
  name: string;
  state: string;
  cached: boolean;
  params: [string, Value][];
  metrics: [string, Value | null][];
  error: string;
  worker: string;
  cpuSeconds: number;
  build: string;
  spec: string;
  artifacts: { name: string; bytes: number; small: boolean }[];
}

export interface Source {
  /** The sweep that a report holds. A dashboard has none, and its data changes. */
  report?: string;
  has(path: string): boolean;
  json<Resource>(path: string): Promise<Resource>;
  file(path: string): Promise<Blob>;
}

export class Denied extends Error {}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function embedded(templates: HTMLTemplateElement[]): Source {
  const byPath = new Map(templates.map((template) => [template.dataset.path, template]));
  const text = (path: string) => {
    const template = byPath.get(path);
    if (!template) throw new Error("this report does not hold that; `simyard report --points` chooses its points");
    return template.content.textContent;
  };
  return {
    report: templates[0].dataset.path,
    has: (path) => byPath.has(path),
    json: async (path) => JSON.parse(text(path)),
    file: async (path) => new Blob([bytesOf(text(path))]),
  };
}

async function get(path: string, token = localStorage.getItem("token")): Promise<Response> {
  const response = await fetch(`api/${path}`, { headers: { Authorization: `Bearer ${token}` } }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  throw new (response.status === 401 ? Denied : Error)(await response.text());
}

/** Takes a link's token out of the address, and trades it, or else the one kept, for one that lasts. */
export async function signIn(): Promise<void> {
  const linked = /^#token=(.*)/.exec(location.hash)?.[1];
  if (linked !== undefined) history.replaceState(null, "", "#/");
  try {
    localStorage.setItem("token", await (await get("token", linked && decodeURIComponent(linked))).text());
  } catch {
    // The page's first request says what is wrong, unless the token that was kept still holds.
  }
}

export function openSource(): Source {
  const templates = [...document.querySelectorAll<HTMLTemplateElement>("template[data-path]")];
  if (templates.length > 0) return embedded(templates);
  return {
    has: () => true,
    json: async (path) => (await get(path)).json(),
    file: async (path) => (await get(path)).blob(),
  };
}
