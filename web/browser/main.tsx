// The report and the dashboard. The part of the address after # says which page to show.

import { render } from "preact";
import { openSource, signIn } from "./data/source.ts";
import { SourceContext } from "./pages/loading.tsx";
import { OverviewPage } from "./pages/overview.tsx";
import { PointPage } from "./pages/point.tsx";
import { SweepPage } from "./pages/sweep.tsx";

const source = openSource();

function App({ path }: { path: string }) {
  const [, sweep, point] = /^sweeps\/(\d+)(?:\/points\/(\d+))?$/.exec(path) ?? [];
  return (
    <SourceContext.Provider value={source}>
      <nav>
        <a href="#/">Simyard</a>
        {sweep && <a href={`#/sweeps/${sweep}`}>Sweep {sweep}</a>}
        {point && <span>Point {point}</span>}
      </nav>
      <main>
        {point ? <PointPage sweep={sweep} number={point} /> : sweep ? <SweepPage id={sweep} /> : <OverviewPage />}
      </main>
    </SourceContext.Provider>
  );
}

async function show(): Promise<void> {
  if (!source.report) await signIn();
  const path = location.hash.slice(2) || (source.report ?? "");
  render(<App path={path} />, document.getElementById("page") as HTMLElement);
  scrollTo(0, 0);
}

addEventListener("hashchange", show);
show();
