import { numberText } from "../data/names.ts";
import type { Overview, Sweep, Worker } from "../data/source.ts";
import { type Column, Grid } from "./grid.tsx";
import { Problem, useLoaded, useSource } from "./loading.tsx";
import { Badge, Counts, dateText, Progress, stateOf, timeText } from "./progress.tsx";

const SWEEP_COLUMNS: Column<Sweep>[] = [
  { title: "Sweep", cell: ({ id }) => id, numeric: true },
  { title: "Name", cell: ({ id, name }) => <a href={`#/sweeps/${id}`}>{name || "(unnamed)"}</a> },
  { title: "Owner", cell: ({ owner }) => owner },
  { title: "State", cell: (sweep) => <Badge state={stateOf(sweep)} /> },
  { title: "Points", cell: (sweep) => <Progress sweep={sweep} /> },
  { title: "Failed", cell: ({ failed }) => (failed > 0 ? numberText(failed) : ""), numeric: true },
  {
    title: "Time",
    cell: (sweep) => (stateOf(sweep) === "queued" ? <small>{sweep.holdups[0]}</small> : timeText(sweep)),
  },
  { title: "Submitted", cell: ({ submitted }) => <time>{dateText(submitted)}</time> },
];

function workerState({ setAside, draining, held }: Worker): string {
  return setAside ? `set aside: ${setAside}` : draining ? "draining" : held > 0 ? "busy" : "idle";
}

const WORKER_COLUMNS: Column<Worker>[] = [
  { title: "Name", cell: ({ name }) => name },
  { title: "State", cell: workerState },
  { title: "Serves", cell: ({ sweep, user }) => (sweep ? `sweep ${sweep}` : user || "everyone") },
  { title: "Slots", cell: ({ slots }) => slots, numeric: true },
  { title: "Jobs held", cell: ({ held }) => numberText(held), numeric: true },
  { title: "Finished", cell: ({ finished }) => numberText(finished), numeric: true },
  { title: "Builds", cell: ({ builds }) => <small>{builds.join(" ")}</small> },
];

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

export function OverviewPage() {
  const source = useSource();
  const { data, error } = useLoaded("overview", () => source.json<Overview>("overview"));
  if (!data) return <Problem error={error} />;
  const { sweeps, workers } = data;
  const unfinished = sweeps.filter(({ finished }) => finished === null);
  const ended = sweeps.filter(({ finished }) => finished !== null);
  const working = workers.filter(({ setAside }) => !setAside);
  return (
    <>
      <Problem error={error} />
      <h1>Queue</h1>
      <Counts
        counts={[
          ["Unfinished sweeps", unfinished.length],
          ["Points queued", sum(sweeps.map(({ pending, running }) => pending - running))],
          ["Running", sum(sweeps.map(({ running }) => running))],
          ["Workers", working.length],
          ["Slots", sum(working.map(({ slots }) => slots))],
        ]}
      />
      {unfinished.length > 0 && <Grid columns={SWEEP_COLUMNS} rows={unfinished} />}
      <h2>Workers</h2>
      {workers.length > 0 ? (
        <div class="long">
          <Grid columns={WORKER_COLUMNS} rows={workers} />
        </div>
      ) : (
        <p class="quiet">None is connected.</p>
      )}
      <h2>Ended sweeps</h2>
      {ended.length > 0 ? <Grid columns={SWEEP_COLUMNS} rows={ended} /> : <p class="quiet">None yet.</p>}
    </>
  );
}
