import { startTransition, useEffect, useState } from "react";
import type { CodeLine } from "../code-pages.ts";
import type { TokenRequest } from "./tokenize.ts";
import type { Token } from "./tokens.ts";

const TIME_LIMIT_MS = 4000;

let worker: Worker | undefined;
let queue = Promise.resolve();

/** A grammar can take minutes over the wrong text, so it runs in a thread that can be ended. */
function askWorker(request: TokenRequest): Promise<Token[][]> {
  worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const asked = worker;
  return new Promise((resolve) => {
    const timer = setTimeout(giveUp, TIME_LIMIT_MS);
    function giveUp(): void {
      clearTimeout(timer);
      asked.terminate();
      worker = undefined;
      resolve([]);
    }
    asked.onerror = giveUp;
    asked.onmessage = ({ data }: MessageEvent<Token[][]>): void => {
      clearTimeout(timer);
      resolve(data);
    };
    asked.postMessage(request);
  });
}

/** By line. Empty at first: the text is drawn at once, and its colours follow. */
export function useTokens(path: string | undefined, lines: CodeLine[]): Token[][] {
  const [found, setFound] = useState<{ lines: CodeLine[]; tokens: Token[][] }>();
  useEffect(() => {
    let isWanted = true;
    queue = queue.then(async () => {
      if (isWanted && path !== undefined) {
        const tokens = await askWorker({ path, lines });
        startTransition(() => setFound({ lines, tokens }));
      }
    });
    return (): void => {
      isWanted = false;
    };
  }, [path, lines]);
  return found?.lines === lines ? found.tokens : [];
}
