import { useState } from "preact/hooks";
import { axisFor, numberText, quantityOf } from "../data/names.ts";
import type { Point, Source, Value } from "../data/source.ts";
import { artifactPlots, isPlotted } from "../plots/point_charts.ts";
import { Table } from "../plots/table.ts";
import { Figures } from "./figure.tsx";
import { Grid } from "./grid.tsx";
import { type Loaded, Problem, save, useLoaded, useSource } from "./loading.tsx";
import { Badge } from "./progress.tsx";

const MOST_LOG_BYTES = 64 << 10;

interface Detail {
  point: Point;
  tables: Map<string, Table>;
  logs: [string, string][];
  /** Artifacts that would be plotted, if they were smaller or in the report. */
  missing: string[];
}

async function loadDetail(source: Source, path: string): Promise<Detail> {
  const point = await source.json<Point>(path);
  const detail: Detail = { point, tables: new Map(), logs: [], missing: [] };
  for (const { name, small } of point.artifacts) {
    const at = `${path}/${encodeURIComponent(name)}`;
    if (!small || !source.has(at)) {
      if (isPlotted(name)) detail.missing.push(name);
    } else if (isPlotted(name)) {
      detail.tables.set(name, new Table(await (await source.file(at)).text()));
    } else if (name.endsWith(".txt")) {
      const file = await source.file(at);
      const title = file.size > MOST_LOG_BYTES ? `The end of ${name}` : name;
      detail.logs.push([title, await file.slice(-MOST_LOG_BYTES).text()]);
    }
  }
  return detail;
}

export function useDetail(path: string): Loaded<Detail> {
  const source = useSource();
  return useLoaded(
    path,
    () => loadDetail(source, path),
    ({ point }) => point.state === "succeeded",
  );
}

export function ArtifactFigures({ detail, name }: { detail: Detail; name: string }) {
  return (
    <>
      <Figures of={detail.tables} plots={artifactPlots} name={name} />
      {detail.missing.length > 0 && (
        <p class="quiet">
          Too large to plot here: {detail.missing.join(", ")}. <code>simyard results --out DIR</code> writes every
          artifact.
        </p>
      )}
    </>
  );
}

function sizeText(bytes: number): string {
  const { unit, factor } = axisFor(quantityOf("_bytes"), bytes);
  return `${numberText(Math.round(bytes * factor))} ${unit}`;
}

function Pairs({ title, pairs }: { title: string; pairs: [string, Value | null][] }) {
  if (pairs.length === 0) return null;
  return (
    <Grid
      rows={pairs}
      columns={[
        { title, cell: ([name]) => name },
        { title: "Value", cell: ([, value]) => String(value), numeric: true },
      ]}
    />
  );
}

export function PointPage({ sweep, number }: { sweep: string; number: string }) {
  const source = useSource();
  const path = `sweeps/${sweep}/points/${number}`;
  const { data: detail, error } = useDetail(path);
  const [saveError, setSaveError] = useState<Error>();
  if (!detail) return <Problem error={error} />;
  const { point } = detail;
  const saturated = point.metrics.some(([name, value]) => name === "saturated" && value === true);
  const download = (name: string) => {
    const at = `${path}/${encodeURIComponent(name)}`;
    if (!source.has(at)) return name;
    const onClick = () => source.file(at).then((file) => save(name, file), setSaveError);
    return (
      <button type="button" class="link" onClick={onClick}>
        {name}
      </button>
    );
  };
  return (
    <>
      <Problem error={error ?? saveError} />
      <h1>
        Point {number} of <bdi>{point.name}</bdi> <Badge state={saturated ? "saturated" : point.state} />
      </h1>
      <p class="quiet">
        {point.worker &&
          `Ran on ${point.worker} for ${point.cpuSeconds.toFixed(3)} s of CPU time${point.cached ? ", for an earlier sweep" : ""}. `}
        Build {point.build}.
      </p>
      {point.error && <pre class="problem">{point.error}</pre>}
      <ArtifactFigures detail={detail} name={`${point.name}-${number}`} />
      <div class="columns">
        <div>
          <Pairs title="Swept key" pairs={point.params} />
          {point.artifacts.length > 0 && (
            <Grid
              rows={point.artifacts}
              columns={[
                { title: "Artifact", cell: ({ name }) => download(name) },
                { title: "Size", cell: ({ bytes }) => sizeText(bytes), numeric: true },
              ]}
            />
          )}
          <Pairs title="Metric" pairs={point.metrics} />
        </div>
        <div>
          {[...detail.logs, ["Spec, with every default filled in", point.spec]].map(([title, text]) => (
            <section class="text" key={title}>
              <h3>{title}</h3>
              <pre>{text}</pre>
            </section>
          ))}
        </div>
      </div>
    </>
  );
}
