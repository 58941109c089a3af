// Times as ratios: to the host alone, and to the smallest machine.

import { type Dimension, Levels, UNSET, withoutLevel } from "../data/dimensions.ts";
import { type Experiment, State } from "../data/experiments.ts";
import { isGeometric } from "./axes.ts";
import { drawMeasure } from "./metric_plot.ts";
import type { Plot } from "./theme.ts";

/** Each row against the baseline that has the same values of all keys but the `free` ones. NaN if there is none. */
function speedUps(experiment: Experiment, isBaseline: (row: number) => boolean, free: Dimension[]): Float64Array {
  const time = experiment.metric("time_ns");
  const others = [...experiment.dimensions, ...experiment.params.filter(({ key }) => key === "seed")];
  const kept = others.filter(({ key }) => !free.some((one) => one.key === key));
  const group = (row: number) => kept.map(({ cells }) => cells[row]).join();
  const baselines = new Map<string, number>();
  for (const row of time.keys()) {
    if (isBaseline(row) && experiment.states[row] === State.succeeded) baselines.set(group(row), time[row]);
  }
  return time.map((own, row) => (baselines.get(group(row)) ?? Number.NaN) / own);
}

/** What a machine is scaled by: units, cubes, their product if both vary, or PEs. */
function sizeOf(experiment: Experiment): { size: Dimension; from: Dimension[] } | undefined {
  const keys = ["ndp.units", "ndp.cubes", "esca.pes"];
  const counts = experiment.params
    .map((param) => withoutLevel(param, UNSET))
    .filter(({ key, numbers }) => keys.includes(key) && numbers && numbers.length > 1);
  const from = experiment.dimensions.filter(({ key }) => keys.includes(key));
  if (from.length === 0 || counts.length === 0) return undefined;
  if (counts.length === 1) return { size: counts[0], from };
  const product = new Levels(experiment.states.length);
  for (const row of experiment.states.keys()) {
    product.set(
      row,
      counts.reduce((all, { numbers, cells }) => all * (numbers?.[Math.max(0, cells[row])] ?? 1), 1),
    );
  }
  return { size: { ...product.finish(from[0].key, []), title: "Units in all cubes" }, from };
}

export function speedUpPlots(experiment: Experiment): Plot[] {
  if (!experiment.has("time_ns")) return [];
  const system = experiment.dimensions.find(({ key }) => key === "ndp.system");
  const isHost = (row: number) => system?.labels[system.cells[row]] === "host";
  const scaled = sizeOf(experiment);
  // The product of units and cubes takes the place of one of them, and the other tells series apart.
  const dimensions = experiment.dimensions.map((one) =>
    one === system ? withoutLevel(one, "host") : one.key === scaled?.size.key ? scaled.size : one,
  );
  const plots: Plot[] = [];
  if (system?.labels.includes("host")) {
    const measure = () => ({
      quantity: { title: "Speed-up over the host", units: ["×"] },
      values: hostSpeedUps(experiment, isHost, system, scaled?.from ?? []),
      reference: { name: "the host alone", at: () => 1 },
    });
    const wishes = { x: [scaled?.size.key ?? "", "ndp.mapreduce.workload"] };
    plots.push({
      title: "Speed-up over the host",
      draw: (choices) => drawMeasure(experiment, measure(), choices, wishes, dimensions),
    });
  }
  const sizes = scaled?.size.numbers;
  if (scaled && sizes && sizes.length > 2) {
    const measure = () => ({
      quantity: { title: "Speed-up", units: ["×"] },
      values: speedUps(experiment, (row) => scaled.size.cells[row] === 0, scaled.from),
      reference: { name: "ideal scaling from the smallest machine", at: (size: number) => size / sizes[0] },
      log: isGeometric(sizes),
    });
    plots.push({
      title: "Scaling against the ideal",
      draw: (choices) => drawMeasure(experiment, measure(), choices, { x: [scaled.size.key] }, dimensions),
    });
  }
  return plots;
}

/** Against the host on the same machine or, since a study seldom runs it for every size, on the first. */
function hostSpeedUps(
  experiment: Experiment,
  isHost: (row: number) => boolean,
  system: Dimension,
  sizes: Dimension[],
): Float64Array {
  const first = experiment.states.findIndex((_, row) => isHost(row));
  const likeFirst = (row: number) => isHost(row) && sizes.every(({ cells }) => cells[row] === cells[first]);
  const anySize = speedUps(experiment, likeFirst, [system, ...sizes]);
  return speedUps(experiment, isHost, [system]).map((same, row) => (Number.isNaN(same) ? anySize[row] : same));
}
