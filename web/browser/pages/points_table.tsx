import { useMemo, useState } from "preact/hooks";
import type { Experiment } from "../data/experiments.ts";
import { numberText } from "../data/names.ts";
import { mainMetrics } from "../plots/studies.ts";
import { type Column, Grid } from "./grid.tsx";
import { useSource } from "./loading.tsx";
import { Badge } from "./progress.tsx";

const ROWS_IN_PAGE = 15;

export function PointLink({ sweep, point }: { sweep: number; point: number }) {
  const path = `sweeps/${sweep}/points/${point}`;
  return useSource().has(path) ? <a href={`#/${path}`}>{point}</a> : <span>{point}</span>;
}

export function PointsTable({ sweep, experiment }: { sweep: number; experiment: Experiment }) {
  const [page, setPage] = useState(0);
  const [sort, setSort] = useState({ by: "point", sign: 1 });
  const rows = useMemo(() => {
    const param = experiment.params.find(({ key }) => key === sort.by);
    const order = [...experiment.states.keys()];
    const values =
      sort.by === "point"
        ? order.slice()
        : sort.by === "state"
          ? experiment.states
          : (param?.cells ?? experiment.metric(sort.by));
    // Rows without a value come last either way.
    const lacks = (row: number) => Number(Number.isNaN(values[row]));
    return order.sort((a, b) => lacks(a) - lacks(b) || sort.sign * (values[a] - values[b]));
  }, [experiment, sort]);

  const column = (by: string, cell: Column<number>["cell"], numeric = true): Column<number> => {
    const onClick = () => {
      setSort({ by, sign: sort.by === by ? -sort.sign : 1 });
      setPage(0);
    };
    const title = (
      <button type="button" class="link" onClick={onClick}>
        {by + (sort.by === by ? (sort.sign > 0 ? " ▲" : " ▼") : "")}
      </button>
    );
    return { title, cell, numeric };
  };
  const text = (value: number) => (Number.isNaN(value) ? "" : numberText(value));
  const columns = [
    column("point", (row) => <PointLink sweep={sweep} point={experiment.first + row} />),
    ...experiment.params.map(({ key, labels, cells, numbers }) => column(key, (row) => labels[cells[row]], !!numbers)),
    column("state", (row) => <Badge state={experiment.stateName(row)} />, false),
    ...mainMetrics(experiment).map((name) => column(name, (row) => text(experiment.metric(name)[row]))),
  ];
  const pages = Math.ceil(rows.length / ROWS_IN_PAGE);
  const turn = (to: number) => setPage(Math.min(Math.max(0, Math.floor(to) || 0), pages - 1));
  return (
    <>
      <Grid columns={columns} rows={rows.slice(page * ROWS_IN_PAGE, (page + 1) * ROWS_IN_PAGE)} />
      {pages > 1 && (
        <div class="controls">
          <button type="button" disabled={page === 0} onClick={() => turn(page - 1)}>
            Previous
          </button>
          <label>
            Page
            <input
              key={page}
              type="number"
              min={1}
              max={pages}
              defaultValue={page + 1}
              onChange={(event) => turn(event.currentTarget.valueAsNumber - 1)}
            />
            of {numberText(pages)}
          </label>
          <button type="button" disabled={page === pages - 1} onClick={() => turn(page + 1)}>
            Next
          </button>
        </div>
      )}
    </>
  );
}
