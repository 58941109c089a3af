// The swept keys of an experiment, as things to put on an axis.

import { keyTitle } from "./names.ts";
import type { Value } from "./source.ts";

export interface Dimension {
  /** Of the first, if several keys were swept together. */
  key: string;
  title: string;
  /** One for each level. */
  labels: string[];
  /** The levels, ascending and in `unit`, if all are numbers. */
  numbers?: number[];
  unit?: string;
  /** Each row's level. A row with -1 is left out of plots. */
  cells: Int32Array;
}

/** The level of a row that lacks the key, as the host lacks units. */
export const UNSET = "(unset)";

const PREFIXES = { f: 1e-15, p: 1e-12, n: 1e-9, u: 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9 };
const BINARY_PREFIXES = { Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 };
const SIZES = new Map(Object.entries({ ...PREFIXES, ...BINARY_PREFIXES }));

/** Reads a number, or text such as "32KiB". */
function amountOf(value: Value): { amount: number; size: number; unit: string } | undefined {
  if (typeof value === "number") return { amount: value, size: 1, unit: "" };
  const match = /^(-?[\d.]+(?:e[-+]?\d+)?)(([fpnumkMG]|[KMGT]i)?(?:B|Hz|s|J|W|[bB]\/s|A|V))$/.exec(String(value));
  if (!match) return undefined;
  const size = SIZES.get(match[3]) ?? 1;
  return { amount: Number(match[1]) * size, size, unit: match[2].replace(/^u/, "µ") };
}

/** Without what XML cannot hold. Vega fails on a label such as "constructor", unless a space follows it. */
function labelOf(value: Value): string {
  if (typeof value !== "string") return String(value);
  return value in Object.prototype ? `${value} ` : value.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, "\uFFFD");
}

/** Sorts levels that are numbers, and leaves others in the spec's order. Renumbers `cells`. */
export function dimensionOf(key: string, title: string, levels: Value[], cells: Int32Array): Dimension {
  const amounts = levels.map(amountOf);
  if (!amounts.every((amount) => amount !== undefined)) return { key, title, labels: levels.map(labelOf), cells };
  const order = levels.map((_, level) => level).sort((a, b) => amounts[a].amount - amounts[b].amount);
  const rank = new Int32Array(levels.length);
  for (let place = 0; place < order.length; ++place) rank[order[place]] = place;
  const { size, unit } = amounts[order[order.length >> 1]];
  return {
    key,
    title,
    labels: order.map((level) => labelOf(levels[level])),
    numbers: order.map((level) => amounts[level].amount / size),
    unit,
    cells: cells.map((level) => rank[level] ?? -1),
  };
}

/** For each level of `a`, the level of `b` that it always comes with, if they pair off. */
function pairing(a: Dimension, b: Dimension): Int32Array | undefined {
  if (a.labels.length !== b.labels.length) return undefined;
  const partner = new Int32Array(a.labels.length).fill(-1);
  for (let row = 0; row < a.cells.length; ++row) {
    if (partner[a.cells[row]] < 0) partner[a.cells[row]] = b.cells[row];
    else if (partner[a.cells[row]] !== b.cells[row]) return undefined;
  }
  return partner;
}

/** Leaves out keys that do not vary, and joins those that vary together. */
export function independent(params: Dimension[]): Dimension[] {
  const kept: Dimension[] = [];
  for (const param of params.filter(({ labels }) => labels.length > 1)) {
    const index = kept.findIndex((other) => pairing(other, param));
    const partner = index < 0 ? undefined : pairing(kept[index], param);
    if (!partner) {
      kept.push(param);
      continue;
    }
    const first = kept[index];
    const mesh = [first.key, param.key].sort().join() === "noc.mesh.height,noc.mesh.width";
    const pairs = first.labels.map((label, level) => [label, param.labels[partner[level]]]);
    kept[index] = {
      key: first.key,
      cells: first.cells,
      title: mesh ? "Mesh" : `${first.title}, ${param.title}`,
      labels: pairs.map((pair) =>
        (mesh && param.key.endsWith("width") ? pair.reverse() : pair).join(mesh ? "×" : ", "),
      ),
      // Too many to name one by one, so the first key stands for all.
      ...(pairs.length > 12 && { title: first.title, numbers: first.numbers, unit: first.unit }),
    };
  }
  return kept;
}

/** Leaves out the rows of one level. If the other levels are plain numbers, the result is a scale. */
export function withoutLevel(dimension: Dimension, label: string): Dimension {
  const gone = dimension.labels.indexOf(label);
  if (gone < 0) return dimension;
  const levels = dimension.labels.toSpliced(gone, 1).map((text) => (/^\d+$/.test(text) ? Number(text) : text));
  const cells = dimension.cells.map((level) => (level === gone ? -1 : level - Number(level > gone)));
  return dimensionOf(dimension.key, dimension.title, levels, cells);
}

/** Collects a key's values, which each block of rows numbers in its own way. */
export class Levels {
  readonly #levels = new Map<Value, number>();
  readonly #cells: Int32Array;

  constructor(rows: number) {
    this.#cells = new Int32Array(rows).fill(-1);
  }

  set(row: number, value: Value): void {
    const level = this.#levels.get(value) ?? this.#levels.size;
    this.#levels.set(value, level);
    this.#cells[row] = level;
  }

  finish(key: string, otherKeys: string[]): Dimension {
    for (let row = 0; row < this.#cells.length; ++row) if (this.#cells[row] < 0) this.set(row, UNSET);
    return dimensionOf(key, keyTitle(key, otherKeys), [...this.#levels.keys()], this.#cells);
  }
}
