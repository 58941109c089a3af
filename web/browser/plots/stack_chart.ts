// The parts of a whole, over a sweep.

import type { TopLevelSpec } from "vega-lite";
import type { Experiment } from "../data/experiments.ts";
import { axisFor, numberText, type Quantity } from "../data/names.ts";
import { valueAxis, xEncoding } from "./axes.ts";
import { type Cell, cellsOf, spreadOf } from "./cells.ts";
import { Frame, type Layer } from "./frame.ts";
import type { Layout } from "./layout.ts";
import { largest, partColors, themed } from "./theme.ts";

export interface Stack {
  /** If it is in percent, each bar shows shares. */
  quantity: Quantity;
  parts: { name: string; values: Float64Array }[];
}

export function stackChart(experiment: Experiment, layout: Layout, { quantity, parts }: Stack): TopLevelSpec {
  const sums = new Float64Array(experiment.states.length);
  for (const { values } of parts) for (let row = 0; row < sums.length; ++row) sums[row] += values[row] || 0;
  // A panel of runs that have no such parts is left out.
  const panels = [...Map.groupBy(cellsOf(experiment, layout), ({ panel }) => panel).values()];
  const isBlank = (cell: Cell) => !cell.saturated && cell.rows.length > 0 && cell.rows.every((row) => sums[row] === 0);
  const cells = panels.filter((panel) => !panel.every(isBlank)).flat();
  const frame = new Frame(cells, layout);
  const sound = cells.map((cell) => (cell.saturated || cell.failed ? [] : cell.rows.filter((row) => sums[row] > 0)));
  const totals = sound.map((rows) => spreadOf(rows, sums));
  const { percent } = quantity;
  const top = percent ? 1 : largest(totals.map(({ high }) => high));
  const { title, unit, factor } = axisFor(quantity, top);
  const bars = frame.places.flatMap((place, cell) =>
    parts.flatMap(({ name, values }, rank) => {
      const mean = sound[cell].reduce((sum, row) => sum + (values[row] || 0), 0) / sound[cell].length;
      const value = (mean * factor) / (percent ? totals[cell].mean : 1);
      const tip = `${place.tip}\n${name}: ${numberText(value)} ${unit}`;
      return value > 0 ? [{ ...place, part: name, rank, value, tip }] : [];
    }),
  );
  const ranges = frame.places.map((place, cell) => {
    const { low, high } = totals[cell];
    return { ...place, ...(low < high && !percent && { low: low * factor, high: high * factor }) };
  });

  const count = layout.x.labels.length;
  const step = Math.max(
    17,
    Math.min(layout.panels.length === 0 ? 64 : 36, (layout.panels.length === 0 ? 320 : 220) / count),
  );
  const where = { x: xEncoding(layout.x, step), tooltip: { field: "tip" } };
  const scale = { range: frame.range, ...(percent && { domain: [0, 100] }) };
  const y = (field: string) => ({ field, type: "quantitative", title, scale, axis: valueAxis(top * factor) }) as const;
  const names = parts.map(({ name }) => name);
  const shown = names.filter((name) => bars.some(({ part }) => part === name));
  const color = { field: "part", title: null, scale: partColors(names), legend: { values: shown.toReversed() } };
  const layer: Layer[] = [
    {
      transform: [{ filter: "datum.part" }],
      mark: { type: "bar", stroke: "white", strokeWidth: 0.5 },
      encoding: { ...where, y: y("value"), color, order: { field: "rank" } },
    },
    { mark: { type: "rule", color: "black" }, encoding: { ...where, y: y("low"), y2: { field: "high" } } },
    ...frame.signs(where),
  ];
  const spec = frame.panels([...bars, ...ranges], layer, step * count, !percent && frame.panelsDiffer(totals));
  return themed(spec, frame.notes(totals, percent ? "Mean" : "Mean and range"));
}
