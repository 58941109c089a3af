// A sweep's rows, by experiment and by column.

import { type Dimension, independent, Levels } from "./dimensions.ts";
import { bytesOf, type Failure, type Source, type Stretch, type Sweep } from "./source.ts";

/** Row.State of messages.proto. */
export const State = { queued: 0, running: 1, succeeded: 2, failed: 3, cancelled: 4 } as const;

/** One document of the spec file. Its row N is the point `first` + N. */
export class Experiment {
  readonly name: string;
  readonly first: number;
  readonly states: Uint8Array;
  readonly params: Dimension[];
  /** What tells its results apart, besides the seed. */
  readonly dimensions: Dimension[];
  readonly metricNames: string[];
  readonly #stretches: Stretch[];
  readonly #metrics = new Map<string, Float64Array>();

  constructor(stretches: Stretch[]) {
    this.#stretches = stretches;
    this.name = stretches[0].name;
    this.first = stretches[0].first;
    const last = stretches[stretches.length - 1];
    this.states = new Uint8Array(last.first + bytesOf(last.states).length - this.first);
    const params = new Map<string, Levels>();
    for (const stretch of stretches) {
      const offset = stretch.first - this.first;
      this.states.set(bytesOf(stretch.states), offset);
      for (const { name, levels, cells } of stretch.params) {
        const param = params.get(name) ?? new Levels(this.states.length);
        params.set(name, param);
        new Int16Array(bytesOf(cells).buffer).forEach((level, row) => {
          if (level >= 0) param.set(offset + row, levels[level]);
        });
      }
    }
    this.params = [...params].map(([key, levels]) => levels.finish(key, [...params.keys()]));
    this.dimensions = independent(this.params.filter(({ key }) => key !== "seed"));
    this.metricNames = [...new Set(stretches.flatMap(({ metrics }) => metrics.map(({ name }) => name)))];
  }

  has(metric: string): boolean {
    return this.metricNames.includes(metric);
  }

  /** NaN where a row lacks it. */
  metric(name: string): Float64Array {
    const known = this.#metrics.get(name);
    if (known) return known;
    const values = new Float64Array(this.states.length).fill(Number.NaN);
    for (const { first, metrics } of this.#stretches) {
      const column = metrics.find((metric) => metric.name === name);
      if (column) values.set(new Float64Array(bytesOf(column.cells).buffer), first - this.first);
    }
    this.#metrics.set(name, values);
    return values;
  }

  stateName(row: number): string {
    const state = this.states[row];
    if (this.metric("saturated")[row] === 1) return "saturated";
    // A block is not read again when a point merely starts.
    return state <= State.running ? "pending" : Object.keys(State)[state];
  }

  settings(row: number): string {
    return this.params.map(({ key, labels, cells }) => `${key.split(".").pop()} ${labels[cells[row]]}`).join(", ");
  }
}

export interface Results {
  experiments: Experiment[];
  /** The commonest first. */
  failures: Failure[];
}

export function resultsOf(stretches: Stretch[]): Results {
  const documents = Map.groupBy(stretches, ({ document }) => document);
  const causes = Map.groupBy(
    stretches.flatMap(({ failures }) => failures),
    ({ cause }) => cause,
  );
  return {
    experiments: [...documents.values()].map((parts) => new Experiment(parts)),
    failures: [...causes.values()]
      .map((parts) => ({ ...parts[0], points: parts.flatMap(({ points }) => points) }))
      .sort((a, b) => b.points.length - a.points.length),
  };
}

interface Block {
  stretches: Stretch[];
  pending: number;
  /** Nothing changes a point that has succeeded. */
  final: boolean;
}

/** Keeps a sweep's results up to date, and reads again only the blocks that may have changed. */
export class Follower {
  readonly #source: Source;
  readonly #blocks: Block[] = [];
  #last?: { sweep: Sweep; results: Results };

  constructor(source: Source) {
    this.#source = source;
  }

  /** Gives the same object as before if nothing has changed. */
  async catchUp(sweep: Sweep): Promise<Results> {
    const last = this.#last;
    const numbers = Array.from({ length: Math.ceil(sweep.points / sweep.pointsInBlock) }, (_, block) => block);
    const retried = last && (sweep.failed < last.sweep.failed || sweep.pending > last.sweep.pending);
    let changed = !last || retried || sweep.finished !== last.sweep.finished;
    if (changed) await Promise.all(numbers.map((block) => this.#blocks[block]?.final || this.#read(sweep, block)));
    // Points run roughly in order, so the first unfinished blocks usually account for all that is new.
    for (const block of numbers.filter((block) => this.#blocks[block].pending > 0)) {
      if (this.#blocks.reduce((sum, { pending }) => sum + pending, 0) <= sweep.pending) break;
      await this.#read(sweep, block);
      changed = true;
    }
    const results = last && !changed ? last.results : resultsOf(this.#blocks.flatMap(({ stretches }) => stretches));
    this.#last = { sweep, results };
    return results;
  }

  async #read(sweep: Sweep, block: number): Promise<void> {
    const stretches = await this.#source.json<Stretch[]>(`sweeps/${sweep.id}/blocks/${block}`);
    const states = stretches.flatMap((stretch) => [...bytesOf(stretch.states)]);
    this.#blocks[block] = {
      stretches,
      pending: states.filter((state) => state <= State.running).length,
      final: states.every((state) => state === State.succeeded),
    };
  }
}
