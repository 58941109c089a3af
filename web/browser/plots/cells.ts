// Gathers the rows that share a place in a plot, which are its seeds.

import { type Experiment, State } from "../data/experiments.ts";
import { type Layout, levelText, type Slots } from "./layout.ts";

export interface Cell {
  /** Slots. */
  x: number;
  series: number;
  panel: number;
  panelText: string;
  /** Those that succeeded. */
  rows: number[];
  /** Whether any seed did so. Such a cell is never drawn as an ordinary value. */
  saturated: boolean;
  failed: boolean;
}

/** In the order of panel, series and x. Includes the cells that are still waiting for a result. */
export function cellsOf(experiment: Experiment, layout: Layout): Cell[] {
  const { x, series, panels, fixed } = layout;
  const parts = [...fixed, ...panels, ...(series ? [series] : []), x];
  const saturated = experiment.metric("saturated");
  const slotAt = ({ slotOf, dimension }: Slots, row: number) => slotOf[dimension.cells[row]] ?? -1;
  const cells = new Map<number, Cell>();
  for (let row = 0; row < experiment.states.length; ++row) {
    let place = 0;
    for (const part of parts)
      place = slotAt(part, row) < 0 ? Number.NaN : place * part.labels.length + slotAt(part, row);
    if (Number.isNaN(place)) continue;
    const cell = cells.get(place) ?? {
      x: slotAt(x, row),
      series: series ? slotAt(series, row) : 0,
      panel: Math.floor(place / x.labels.length / (series?.labels.length ?? 1)),
      panelText: panels.map((part) => levelText(part.dimension, part.labels[slotAt(part, row)])).join(", "),
      rows: [],
      saturated: false,
      failed: false,
    };
    cells.set(place, cell);
    if (experiment.states[row] === State.succeeded) cell.rows.push(row);
    cell.saturated ||= saturated[row] === 1;
    cell.failed ||= experiment.states[row] === State.failed;
  }
  return [...cells].sort(([a], [b]) => a - b).map(([, cell]) => cell);
}

export interface Spread {
  mean: number;
  low: number;
  high: number;
  count: number;
}

/** Over the rows that have a value. With none, the mean is NaN. */
export function spreadOf(rows: number[], values: ArrayLike<number>): Spread {
  const spread = { mean: 0, low: Number.POSITIVE_INFINITY, high: Number.NEGATIVE_INFINITY, count: 0 };
  for (const row of rows) {
    if (!Number.isFinite(values[row])) continue;
    spread.mean += values[row];
    spread.low = Math.min(spread.low, values[row]);
    spread.high = Math.max(spread.high, values[row]);
    ++spread.count;
  }
  return { ...spread, mean: spread.mean / spread.count };
}
