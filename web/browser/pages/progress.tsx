import { durationText, numberText } from "../data/names.ts";
import type { Sweep } from "../data/source.ts";

const LEAST_SECONDS_WATCHED = 3;
const MOST_SECONDS_WATCHED = 180;

const pointsDone = (sweep: Sweep) => sweep.points - sweep.pending + sweep.runningDone;

export const cancelledPoints = (sweep: Sweep) => sweep.points - sweep.pending - sweep.succeeded - sweep.failed;

export function stateOf(sweep: Sweep): string {
  if (sweep.finished === null)
    return sweep.running > 0 || (sweep.served && sweep.succeeded > sweep.cached) ? "running" : "queued";
  return cancelledPoints(sweep) > 0 ? "cancelled" : sweep.failed > 0 ? "failed" : "succeeded";
}

/** What this page has lately seen of each running sweep. */
const watched = new Map<number, Sweep[]>();

/** At the pace of the last minutes or, until the page has seen enough, at the pace since the sweep was submitted. */
function secondsLeft(sweep: Sweep): number {
  const seen = [...(watched.get(sweep.id) ?? []), sweep].filter(({ now }) => sweep.now - now < MOST_SECONDS_WATCHED);
  watched.set(sweep.id, seen);
  const [first] = seen;
  const pace =
    sweep.now - first.now >= LEAST_SECONDS_WATCHED
      ? (pointsDone(sweep) - pointsDone(first)) / (sweep.now - first.now)
      : (pointsDone(sweep) - sweep.cached) / (sweep.now - sweep.submitted);
  return (sweep.points - pointsDone(sweep)) / pace;
}

export function timeText(sweep: Sweep): string {
  if (stateOf(sweep) !== "running") watched.delete(sweep.id);
  if (sweep.finished !== null) return `took ${durationText(sweep.finished - sweep.submitted)}`;
  const left = stateOf(sweep) === "running" ? secondsLeft(sweep) : Number.NaN;
  return left >= 0 && Number.isFinite(left) ? `${durationText(left)} left` : "";
}

export function Badge({ state }: { state: string }) {
  return <span class={`badge ${state}`}>{state}</span>;
}

export function Progress({ sweep }: { sweep: Sweep }) {
  return (
    <span class="progress">
      <progress max={sweep.points} value={pointsDone(sweep) - cancelledPoints(sweep)} />
      {numberText(sweep.succeeded + sweep.failed)} of {numberText(sweep.points)}
    </span>
  );
}

export function dateText(seconds: number): string {
  return new Date(1000 * seconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function Counts({ counts }: { counts: [string, number][] }) {
  return (
    <dl class="counts">
      {counts.map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{numberText(count)}</dd>
        </div>
      ))}
    </dl>
  );
}
