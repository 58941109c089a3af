// The metrics that add up to a whole.

import { type Dimension, UNSET, withoutLevel } from "../data/dimensions.ts";
import type { Experiment } from "../data/experiments.ts";
import { type Quantity, quantityOf, words } from "../data/names.ts";
import { arrange } from "./layout.ts";
import { scalesAmong } from "./metric_plot.ts";
import { type Stack, stackChart } from "./stack_chart.ts";
import type { Plot } from "./theme.ts";

const SIZES = ["ndp.cubes", "ndp.units"];

const share = (title: string): Quantity => ({ title, units: ["%"], percent: true });

interface Breakdown {
  title: string;
  quantity: Quantity;
  /** Matches the metrics that are parts, and captures a name for each. */
  parts: RegExp;
  /** Whatever the parts leave of this is shown too. */
  total?: string;
}

const BREAKDOWNS: Breakdown[] = [
  {
    title: "Where a task's time goes",
    quantity: quantityOf("task_latency_mean_cycles"),
    parts: /^task_(network|waiting|service)_mean_cycles$/,
  },
  {
    title: "Time by phase",
    quantity: quantityOf("time_ns"),
    parts: /^(copy|split|offload|map|combine|shuffle|reduce)_ns$/,
    total: "time_ns",
  },
  { title: "Energy by component", quantity: quantityOf("energy_nj"), parts: /^(\w+)_energy_nj$/, total: "energy_nj" },
  {
    title: "Memory energy by component",
    quantity: quantityOf("memory_energy_nj"),
    parts: /^(?!memory)(\w+)_energy_nj$/,
    total: "memory_energy_nj",
  },
  { title: "Where the host's cycles go", quantity: share("Host cycles"), parts: /^host_([a-z]+(?:_stall)?)_cycles$/ },
  { title: "Where the units' cycles go", quantity: share("Unit cycles"), parts: /^unit_([a-z]+(?:_stall)?)_cycles$/ },
  { title: "Where the cycles go", quantity: share("Cycles"), parts: /^(compute|network|dma|stall)_cycles$/ },
  {
    title: "Memory traffic",
    quantity: quantityOf("traffic_bytes"),
    parts: /^((?:host|unit)_(?:read|written))_bytes$/,
  },
];

function stackOf(experiment: Experiment, { quantity, parts: pattern, total }: Breakdown): Stack {
  const parts = experiment.metricNames.flatMap((metric) => {
    const name = pattern.exec(metric)?.[1];
    return name ? [{ name: words(name), values: experiment.metric(metric) }] : [];
  });
  if (!total) return { quantity, parts };
  const rest = experiment.metric(total).map((whole, row) => {
    const left = parts.reduce((sum, { values }) => sum - (values[row] || 0), whole);
    return left > whole / 1000 ? left : 0;
  });
  return { quantity, parts: [...parts, { name: "Other", values: rest }] };
}

/** In a study of scaling, the host is one more bar beside the sizes of the one other system. */
function withHostBar(dimensions: Dimension[]): Dimension[] {
  const system = dimensions.find(({ key, labels }) => key === "ndp.system" && labels.length === 2);
  const [size] = SIZES.flatMap((key) => dimensions.filter((one) => one.key === key));
  if (!system || !size) return dimensions;
  const isHost = (row: number) => system.labels[system.cells[row]] === "host";
  if (new Set(size.cells.filter((_, row) => isHost(row))).size !== 1) return dimensions;
  const { labels, cells: levels } = withoutLevel(size, UNSET);
  const cells = levels.map((level, row) => (isHost(row) ? 0 : level < 0 ? -1 : level + 1));
  const joined = { key: size.key, title: size.title, labels: ["host", ...labels], cells };
  return [...dimensions.filter((one) => one !== system && one !== size), joined];
}

export function breakdownPlots(experiment: Experiment): (Plot & Pick<Breakdown, "total">)[] {
  const lone: Dimension = { key: "", title: "", labels: [""], cells: new Int32Array(experiment.states.length) };
  const dimensions = experiment.dimensions.length > 0 ? withHostBar(experiment.dimensions) : [lone];
  const wishes = { x: [...SIZES, "ndp.system", "noc.tasks.policy", ...scalesAmong(dimensions)], stacked: true };
  const present = ({ parts, total }: Breakdown) =>
    (!total || experiment.has(total)) && experiment.metricNames.filter((name) => parts.test(name)).length > 1;
  return BREAKDOWNS.filter(present).map((breakdown) => ({
    title: breakdown.title,
    total: breakdown.total,
    draw(choices) {
      const layout = arrange(dimensions, wishes, choices);
      return { spec: stackChart(experiment, layout, stackOf(experiment, breakdown)), controls: layout.controls };
    },
  }));
}
