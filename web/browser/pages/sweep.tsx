import { useMemo, useState } from "preact/hooks";
import { type Experiment, Follower, State } from "../data/experiments.ts";
import { counted } from "../data/names.ts";
import type { Failure, Sweep } from "../data/source.ts";
import { plotsOf } from "../plots/studies.ts";
import { Figures, Select } from "./figure.tsx";
import { Grid } from "./grid.tsx";
import { Problem, useLoaded, useSource } from "./loading.tsx";
import { ArtifactFigures, useDetail } from "./point.tsx";
import { PointLink, PointsTable } from "./points_table.tsx";
import { Badge, Counts, cancelledPoints, dateText, Progress, stateOf, timeText } from "./progress.tsx";

const MOST_CAUSES = 20;
const MOST_EXAMPLES = 8;
const MOST_POINTS_OFFERED = 200;
const EXPERIMENTS_AT_ONCE = 8;

function Failures({ sweep, failures }: { sweep: number; failures: Failure[] }) {
  if (failures.length === 0) return null;
  const links = ({ points }: Failure) => (
    <span class="points">
      {points.slice(0, MOST_EXAMPLES).map((point) => (
        <PointLink key={point} sweep={sweep} point={point} />
      ))}
      {points.length > MOST_EXAMPLES && "…"}
    </span>
  );
  return (
    <section>
      <h2>Failures</h2>
      <Grid
        rows={failures.slice(0, MOST_CAUSES)}
        columns={[
          { title: "Failed", cell: ({ points }) => counted(points.length, "point"), numeric: true },
          { title: "Cause, as the first gave it", cell: ({ example }) => <pre>{example}</pre> },
          { title: "Points", cell: links },
        ]}
      />
      {failures.length > MOST_CAUSES && (
        <p class="quiet">{failures.length - MOST_CAUSES} rarer causes are not shown.</p>
      )}
    </section>
  );
}

/** Not saturated and, if some have linked cubes, a force field or near-data units, one of those. */
function mostTelling(experiment: Experiment, rows: number[]): number {
  const sound = rows.filter((row) => experiment.stateName(row) === "succeeded");
  const having = (settings: RegExp) => sound.find((row) => settings.test(experiment.settings(row)));
  return having(/cubes (?!1\b)\d/) ?? having(/policy apf|system nmr\b/) ?? sound[0] ?? rows[0];
}

/** The plots of one point's artifacts. `rows` are those to choose from. */
function CloseUp({ sweep, experiment, rows }: { sweep: number; experiment: Experiment; rows: number[] }) {
  const [row, setRow] = useState(() => mostTelling(experiment, rows));
  const point = experiment.first + row;
  const { data: detail, error } = useDetail(`sweeps/${sweep}/points/${point}`);
  if (rows.length === 1 && detail && detail.tables.size + detail.missing.length === 0) return null;
  const offered = rows.includes(row) ? rows : [row, ...rows];
  const options = offered.map((one) => {
    const saturated = experiment.stateName(one) === "saturated";
    return `${experiment.first + one}: ${experiment.settings(one)}${saturated ? " (saturated)" : ""}`;
  });
  return (
    <>
      <div class="controls close-up">
        <Select
          control={{ name: "point", title: "Inside point", options, chosen: offered.indexOf(row) }}
          onChoice={(option) => setRow(offered[option])}
        />
        <a href={`#/sweeps/${sweep}/points/${point}`}>Its spec, metrics and artifacts</a>
      </div>
      <Problem error={error} />
      {detail && <ArtifactFigures detail={detail} name={`${experiment.name}-${point}`} />}
    </>
  );
}

function ExperimentSection({ sweep, experiment }: { sweep: number; experiment: Experiment }) {
  const source = useSource();
  const rows = useMemo(() => {
    const { states, first } = experiment;
    const all = [...states.keys()].filter(
      (row) => states[row] === State.succeeded && source.has(`sweeps/${sweep}/points/${first + row}`),
    );
    const stride = Math.ceil(all.length / MOST_POINTS_OFFERED) | 1;
    return all.filter((_, place) => place % stride === 0);
  }, [source, sweep, experiment]);
  return (
    <section class="experiment">
      <h2>
        <bdi>{experiment.name}</bdi> <small>{counted(experiment.states.length, "point")}</small>
      </h2>
      <Figures of={experiment} plots={plotsOf} name={experiment.name} />
      {rows.length > 0 && <CloseUp sweep={sweep} experiment={experiment} rows={rows} />}
      <PointsTable sweep={sweep} experiment={experiment} />
    </section>
  );
}

function Contents({ id }: { id: number }) {
  const source = useSource();
  const follower = useMemo(() => new Follower(source), [source]);
  const path = `sweeps/${id}`;
  const { data: results, error } = useLoaded(path, async () => follower.catchUp(await source.json<Sweep>(path)));
  const [shown, setShown] = useState(EXPERIMENTS_AT_ONCE);
  if (!results) return error ? <Problem error={error} /> : <p class="quiet">Reading the results…</p>;
  const hidden = results.experiments.length - shown;
  return (
    <>
      <Failures sweep={id} failures={results.failures} />
      {results.experiments.slice(0, shown).map((experiment) => (
        <ExperimentSection key={experiment.first} sweep={id} experiment={experiment} />
      ))}
      {hidden > 0 && (
        <button type="button" onClick={() => setShown(2 * shown)}>
          Show more ({counted(hidden, "experiment")} left)
        </button>
      )}
    </>
  );
}

export function SweepPage({ id }: { id: string }) {
  const source = useSource();
  const { data: sweep, error } = useLoaded(id, () => source.json<Sweep>(`sweeps/${id}`));
  const contents = useMemo(() => <Contents key={id} id={Number(id)} />, [id]);
  if (!sweep) return <Problem error={error} />;
  const counts: [string, number][] = [
    ["Succeeded", sweep.succeeded],
    ["Failed", sweep.failed],
    ["Cancelled", cancelledPoints(sweep)],
    ["Running", sweep.running],
    ["Queued", sweep.pending - sweep.running],
    ["Reused", sweep.cached],
  ];
  return (
    <>
      <Problem error={error} />
      <h1>
        <bdi>{sweep.name}</bdi> <Badge state={stateOf(sweep)} />
      </h1>
      <p class="quiet">
        Sweep {sweep.id}, submitted by {sweep.owner} on {dateText(sweep.submitted)}.
        {source.report && sweep.pending > 0 && " It had not ended when this report was written."}
      </p>
      <p>
        <Progress sweep={sweep} /> <span class="quiet">{timeText(sweep)}</span>
      </p>
      <Counts counts={counts.filter(([, count], place) => count > 0 || place < 2)} />
      {stateOf(sweep) === "queued" && sweep.holdups.map((holdup) => <p key={holdup}>Waiting: {holdup}.</p>)}
      {contents}
    </>
  );
}
