// Words and units for keys, metrics and numbers.

const KNOWN = new Map([
  ["noc.traffic.load", "Offered load (flits/node/cycle)"],
  ["noc.tasks.load", "Offered load (share of capacity)"],
  ["noc.mesh.width", "Mesh width"],
  ["noc.mesh.height", "Mesh height"],
  ["ndp.units", "Units per cube"],
  ["esca.pes", "PEs"],
  ["esca.fft.points", "FFT length (points)"],
]);

/** Plain words only, since Vega-Lite pastes titles into expressions. */
export function words(name: string): string {
  const text = name
    .replace(/[^a-z0-9]+/gi, " ")
    .replace(/\b(alu|dma|dram|fft|fmac|gflops|imac|l1d|l1i|l2|pe|tlb|vc)\b/g, (word) => word.toUpperCase());
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The shortest ending of `key` that tells it from the `others`, and that means something. */
export function keyTitle(key: string, others: string[]): string {
  const parts = key.split(".");
  let length = /\.\d+\.\w+$/.test(key) ? 3 : /\.(kind|size|count|file|rule|width|clock)$/.test(key) ? 2 : 1;
  const ending = () => parts.slice(-length).join(".");
  while (length < parts.length && others.some((other) => other !== key && other.endsWith(`.${ending()}`))) ++length;
  return (
    KNOWN.get(key) ??
    words(
      ending()
        .replace(/s(\.\d)/, "$1")
        .replace(/_(cycles|flits|bits)$/, ""),
    ) + unitEnding(key)
  );
}

function unitEnding(key: string): string {
  const unit = /_(cycles|flits|bits)$/.exec(key)?.[1];
  return unit ? ` (${unit})` : "";
}

/** A metric's unit, or several of them, each `step` times the last. */
export interface Quantity {
  title: string;
  units: string[];
  step?: number;
  percent?: boolean;
}

const LOAD = ["flits/node/cycle"];
const BY_ENDING: [RegExp, Omit<Quantity, "title">][] = [
  [/_nj_ns$/, { units: ["nJ·ns", "µJ·µs", "mJ·ms", "J·s"], step: 1e6 }],
  [/_ns$/, { units: ["ns", "µs", "ms", "s"], step: 1000 }],
  [/_nj$/, { units: ["nJ", "µJ", "mJ", "J"], step: 1000 }],
  [/_bytes$/, { units: ["B", "KiB", "MiB", "GiB"], step: 1024 }],
  [/_gb_per_s$/, { units: ["GB/s"] }],
  [/_cycles$/, { units: ["cycles"] }],
  [/(?<=_load)$/, { units: LOAD }],
  [/(?<=(_share|_use|_rate|efficiency|_balance)(_mean|_max)?)$/, { units: ["%"], percent: true }],
];

export function quantityOf(metric: string): Quantity {
  if (metric === "gflops") return { title: "Rate", units: ["GFLOPS"] };
  if (metric === "cycles") return { title: "Time", units: ["cycles"] };
  const [ending, unit] = BY_ENDING.find(([pattern]) => pattern.test(metric)) ?? [/$/, { units: [] }];
  const stem = metric.replace(ending, "").replace(/(.*)_(mean|max|p\d+)$/, "$2_$1");
  return { ...unit, title: words(stem).replace(/^P(\d+)/, "$1th-percentile") };
}

/** An axis title for values up to `most`, and what to multiply them by. */
export function axisFor(quantity: Quantity, most: number): { title: string; unit: string; factor: number } {
  const { units, step = 1 } = quantity;
  let rung = 0;
  while (rung < units.length - 1 && most >= 2 * step ** (rung + 1)) ++rung;
  const unit = units[rung] ?? "";
  return {
    title: unit ? `${quantity.title} (${unit})` : quantity.title,
    unit,
    factor: quantity.percent ? 100 : step ** -rung,
  };
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

export function numberText(value: number): string {
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return WHOLE.format(value);
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : String(Number(value.toPrecision(4)));
}

export function counted(count: number, noun: string): string {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function durationText(seconds: number): string {
  const [size, unit] =
    seconds < 90 ? [1, "s"] : seconds < 5400 ? [60, "min"] : seconds < 172800 ? [3600, "h"] : [86400, "days"];
  return `${Math.max(1, Math.round(seconds / size))} ${unit}`;
}
