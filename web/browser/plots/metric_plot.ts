// A metric over whatever an experiment varies.

import type { Dimension } from "../data/dimensions.ts";
import type { Experiment } from "../data/experiments.ts";
import { quantityOf } from "../data/names.ts";
import { histogram } from "./histogram.ts";
import { arrange, type Wishes } from "./layout.ts";
import { type Measure, measureChart } from "./measure_chart.ts";
import type { Choices, Drawing } from "./theme.ts";

const FEWEST_SEEDS_IN_HISTOGRAM = 12;
const SERIES = ["noc.tasks.policy", "ndp.system", "ndp.mapreduce.workload"];
const SCALES = ["noc.traffic.load", "noc.tasks.load", "esca.fft.points", "ndp.units", "ndp.cubes"];

export function measureOf(experiment: Experiment, name: string): Measure {
  return {
    quantity: quantityOf(name),
    values: experiment.metric(name),
    diverges: /^(packet|task)_.*_cycles$/.test(name),
  };
}

/** If nothing else varies, the seed does. */
export function dimensionsOf(experiment: Experiment): Dimension[] {
  const { dimensions, params } = experiment;
  if (dimensions.length > 0) return dimensions;
  return params.filter(({ labels }) => labels.length > 1).map((seed) => ({ ...seed, numbers: undefined }));
}

export const onlySeeds = ({ dimensions, states }: Experiment) =>
  dimensions.length === 0 && states.length >= FEWEST_SEEDS_IN_HISTOGRAM;

/** The usual keys for x, if they have values enough for a curve. */
export function scalesAmong(dimensions: Dimension[]): string[] {
  return SCALES.filter((key) => dimensions.some((one) => one.key === key && one.labels.length > 2));
}

export function drawMeasure(
  experiment: Experiment,
  measure: Measure,
  choices: Choices,
  wishes: Wishes = {},
  dimensions = dimensionsOf(experiment),
): Drawing {
  if (onlySeeds(experiment)) return { spec: histogram(experiment, measure), controls: [] };
  const layout = arrange(
    dimensions,
    { x: [...(wishes.x ?? []), ...scalesAmong(dimensions)], series: [...(wishes.series ?? []), ...SERIES] },
    choices,
  );
  return { spec: measureChart(experiment, layout, measure), controls: layout.controls };
}
