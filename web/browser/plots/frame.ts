// What the charts of a sweep share: their panels, the signs of saturated and failed cells, and the notes below.

import type { TopLevelSpec } from "vega-lite";
import type { Encoding } from "vega-lite/types_unstable/encoding.js";
import type { UnitSpec } from "vega-lite/types_unstable/spec/unit.js";
import { counted, numberText } from "../data/names.ts";
import type { Cell, Spread } from "./cells.ts";
import { type Layout, levelText } from "./layout.ts";
import { largest } from "./theme.ts";

export type Layer = UnitSpec<string>;

const SIGNS = { saturated: "↑", failed: "×" } as const;
const FLAWS = ["saturated", "failed"] as const;
const LANE_PIXELS = 12;
const PAGE_PIXELS = 1000;

/** The fields that every chart's data has for a cell. */
interface Place {
  x: number | string;
  series: string;
  panel: string;
  order: number;
  /** Empty for an ordinary cell. */
  sign: string;
  /** Pixels from the top. Signs go above the y scale, where each line has a lane. */
  lane: number;
  /** Whether it is the first in its lane. */
  leads: boolean;
  tip: string;
}

export class Frame {
  readonly places: Place[];
  /** Of the y scale: the pixels of its bottom and its top. */
  readonly range: [number, number];
  readonly #cells: Cell[];
  readonly #layout: Layout;

  constructor(cells: Cell[], layout: Layout) {
    this.#cells = cells;
    this.#layout = layout;
    const flawed = Map.groupBy(
      cells.filter(({ saturated, failed }) => saturated || failed),
      ({ panel }) => panel,
    );
    this.places = cells.map((cell) => {
      const flaws = FLAWS.filter((flaw) => cell[flaw]);
      const signed = (layout.x.numbers && flaws.length > 0 && flawed.get(cell.panel)) || [];
      const lanes = signed.map(({ series }) => series);
      const series = layout.series?.labels[cell.series] ?? "";
      const where = [`${layout.x.dimension.title}: ${layout.x.labels[cell.x]}`];
      if (layout.series) where.push(levelText(layout.series.dimension, series));
      return {
        x: layout.x.numbers?.[cell.x] ?? layout.x.labels[cell.x],
        series,
        panel: cell.panelText,
        order: cell.panel,
        sign: flaws.map((flaw) => SIGNS[flaw]).join(""),
        lane: LANE_PIXELS * (0.5 + Math.max(0, [...new Set(lanes)].indexOf(cell.series))),
        leads: signed.find(({ series }) => series === cell.series) === cell,
        tip: [...where, ...flaws].join("\n"),
      };
    });
    const top = flawed.size > 0 ? largest(this.places.map(({ lane }) => lane)) + LANE_PIXELS : 0;
    this.range = [top + (layout.panels.length === 0 ? 220 : 170), top];
  }

  /** With a `shape`, each lane starts with its series' marker, so that colour is not all that tells them apart. */
  signs(where: Encoding<string>, shape?: Encoding<string>["shape"]): Layer[] {
    if (this.range[1] === 0) return [];
    const transform = [{ filter: "datum.sign" }];
    const encoding = { ...where, y: { value: { expr: "datum.lane" } } };
    const text = { type: "text", fontSize: 14, fontWeight: "bold" } as const;
    const marker = { type: "point", size: 36, opacity: 1, strokeWidth: 1.2, xOffset: -11 } as const;
    return [
      { transform, mark: text, encoding: { ...encoding, text: { field: "sign" } } },
      ...(shape ? [{ transform: [{ filter: "datum.leads" }], mark: marker, encoding: { ...encoding, shape } }] : []),
    ];
  }

  /** Whether a shared scale would flatten some panel. There is a spread for each cell. */
  panelsDiffer(spreads: Spread[]): boolean {
    const panels = Map.groupBy(spreads, (_, cell) => this.#cells[cell].panel);
    const tops = [...panels.values()].map((some) => largest(some.map(({ high }) => high))).filter((top) => top > 0);
    return largest(tops) > 10 * Math.min(...tops);
  }

  panels(values: object[], layer: Layer[], width: number, apart: boolean): TopLevelSpec {
    const across = this.#layout.panels.at(-1)?.labels.length;
    const [height] = this.range;
    if (!across) return { data: { values }, layer, width, height };
    const rows = Math.ceil((across * (width + 20)) / PAGE_PIXELS);
    return {
      data: { values },
      facet: { field: "panel", type: "nominal", sort: { field: "order" } },
      columns: Math.ceil(across / rows),
      spec: { layer, width, height },
      resolve: { scale: { y: apart ? "independent" : "shared" } },
    };
  }

  /** `summary` is what a mark shows of its runs. */
  notes(spreads: Spread[], summary: string, ...more: string[]): string[] {
    const counts = spreads.map(({ count }) => count).filter((count) => count > 0);
    const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
    const runs = `${summary} of ${fewest < most ? `${numberText(fewest)} to ` : ""}${counted(most, "run")}.`;
    const signs = FLAWS.filter((flaw) => this.#cells.some((cell) => cell[flaw])).map(
      (flaw) => `${SIGNS[flaw]} ${flaw}`,
    );
    const lines = [
      [most > 1 ? runs : "", signs.length > 0 ? `${signs.join(", ")}${most > 1 ? " in at least one" : ""}.` : ""],
      [...more, ...this.#layout.notes],
    ];
    return lines.map((line) => line.join(" ").trim()).filter((line) => line !== "");
  }
}
