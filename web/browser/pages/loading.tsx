import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { Denied, type Source } from "../data/source.ts";

const POLL_MILLISECONDS = 1000;

export const SourceContext = createContext<Source | undefined>(undefined);

export function useSource(): Source {
  return useContext(SourceContext) as Source;
}

export interface Loaded<Data> {
  data?: Data;
  error?: Error;
}

/** Loads when `key` changes and then, in a dashboard, again and again, until `isFinal`. Old data outlasts an error. */
export function useLoaded<Data>(
  key: string,
  load: () => Promise<Data>,
  isFinal?: (data: Data) => boolean,
): Loaded<Data> {
  const live = !useSource().report;
  const [state, setState] = useState<Loaded<Data> & { key?: string }>({});
  useEffect(() => {
    let wanted = true;
    const poll = async () => {
      const start = performance.now();
      try {
        const data = await load();
        if (wanted) setState({ key, data });
        if (isFinal?.(data)) return;
      } catch (error) {
        if (wanted)
          setState((old) => ({
            key,
            data: old.key === key && !(error instanceof Denied) ? old.data : undefined,
            error: error as Error,
          }));
      }
      // A large sweep leaves the server idle most of the time, and a hidden tab, which gets no frames, all of it.
      const pause = Math.max(POLL_MILLISECONDS, 3 * (performance.now() - start));
      if (live) setTimeout(() => requestAnimationFrame(() => wanted && poll()), pause);
    };
    poll();
    return () => {
      wanted = false;
    };
  }, [key]);
  return state.key === key ? state : {};
}

export function Problem({ error }: { error?: Error }) {
  if (!error) return null;
  if (!(error instanceof Denied)) {
    return (
      <p class="problem" role="alert">
        {error.message.charAt(0).toUpperCase() + error.message.slice(1)}
      </p>
    );
  }
  return (
    <section class="problem" role="alert">
      <h2>This dashboard needs a link</h2>
      <p>
        The token is missing, expired or revoked. Open the link that <code>simyard ui</code> printed or, for a lab's
        server, get yours with <code>simyard ui --link --access FILE</code>.
      </p>
    </section>
  );
}

/** As a file to keep, which a browser will not open as a page of this site. */
export function save(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
