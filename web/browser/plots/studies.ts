// Which plots suit an experiment. They follow from its metrics and its swept keys.

import type { Experiment } from "../data/experiments.ts";
import { quantityOf } from "../data/names.ts";
import { breakdownPlots } from "./breakdowns.ts";
import { dimensionsOf, drawMeasure, measureOf, onlySeeds } from "./metric_plot.ts";
import { speedUpPlots } from "./speed_ups.ts";
import { type Choices, control, type Plot } from "./theme.ts";

/** The first that an experiment has names its kind, and the rest go with it. */
const MAIN_METRICS = [
  ["saturation_load"],
  ["task_latency_mean_cycles", "task_latency_p99_cycles", "tasks_per_cycle"],
  ["tasks_per_cycle"],
  ["packet_latency_mean_cycles", "accepted_load"],
  ["accepted_load"],
  ["read_latency_mean_ns", "bandwidth_gb_per_s"],
  ["gflops", "efficiency", "time_ns"],
  ["time_ns", "energy_nj"],
];

export function mainMetrics(experiment: Experiment): string[] {
  const names = MAIN_METRICS.find(([first]) => experiment.has(first)) ?? experiment.metricNames.slice(0, 2);
  return names.filter((name) => experiment.has(name));
}

function anyMetric(experiment: Experiment): Plot {
  const names = experiment.metricNames;
  const keys = dimensionsOf(experiment).map(({ key }) => key);
  const main = mainMetrics(experiment);
  const usual = ["relative_error", "link_use_max", "instructions"].find((name) => experiment.has(name));
  return {
    title: "Any metric",
    draw(choices) {
      const metric = control(
        choices,
        "#metric",
        "Metric",
        names,
        Math.max(0, names.indexOf(usual ?? names.find((name) => !main.includes(name)) ?? "")),
      );
      const x = control(choices, "#x", "Along x", ["automatic", ...keys]);
      const series = control(choices, "#series", "Colour", ["automatic", ...keys]);
      const scale = control(choices, "#scale", "Scale", ["automatic", "linear", "log"]);
      const measure = { ...measureOf(experiment, names[metric.chosen]), log: [undefined, false, true][scale.chosen] };
      const wishes = { x: [x.options[x.chosen]], series: [series.options[series.chosen]] };
      const { spec, controls } = drawMeasure(experiment, measure, choices, wishes);
      return {
        spec,
        controls: [
          metric,
          ...(keys.length > 1 ? [x, series] : []),
          ...(onlySeeds(experiment) ? [] : [scale]),
          ...controls,
        ],
      };
    },
  };
}

export function plotsOf(experiment: Experiment): Plot[] {
  if (experiment.metricNames.length === 0) return [];
  const breakdowns = breakdownPlots(experiment);
  if (dimensionsOf(experiment).length === 0) return breakdowns;
  // The height of a stack already shows its total.
  const measures = mainMetrics(experiment)
    .filter((name) => onlySeeds(experiment) || !breakdowns.some(({ total }) => total === name))
    .map((name) => ({
      title: quantityOf(name).title,
      draw: (choices: Choices) => drawMeasure(experiment, measureOf(experiment, name), choices),
    }));
  return [...measures, ...speedUpPlots(experiment), ...breakdowns, anyMetric(experiment)];
}
