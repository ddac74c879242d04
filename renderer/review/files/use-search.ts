import { useEffect, useState } from "react";
import type { Failure } from "../../../shared/failure.ts";
import type { Match, PackageSearch } from "../../../shared/package-search.ts";
import { call } from "../../state/bridge.ts";
import type { OpenFile } from "../controls.ts";
import { type Direction, stepped } from "./stepped.ts";

/** Each search reads the whole package, so it waits for a pause in the typing. */
const PAUSE_MS = 120;

interface Answer extends PackageSearch {
  query: string;
  /** The match that was opened last. */
  index: number;
  error?: Failure;
}

export interface Search {
  query: string;
  /** That of an earlier query, until the next arrives. */
  answer?: Answer;
  setQuery: (query: string) => void;
  open: (match: Match) => void;
  step: (direction: Direction) => void;
}

/** Opens the first match of each answer. Keep the identity of `openFile` stable. */
export function useSearch(digest: string, openFile: OpenFile): Search {
  const [query, setQuery] = useState("");
  const [answer, setAnswer] = useState<Answer>();

  useEffect(() => {
    if (query === "") {
      setAnswer(undefined);
      return undefined;
    }
    let isStale = false;
    const timer = setTimeout(async () => {
      const outcome = await call("searchFiles", { digest, query });
      if (isStale) {
        return;
      }
      const found = outcome.ok
        ? outcome.value
        : { matches: [], isCut: false, error: outcome.error };
      setAnswer({ ...found, query, index: 0 });
      if (found.matches[0] !== undefined) {
        openFile(found.matches[0]);
      }
    }, PAUSE_MS);
    return (): void => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [digest, query, openFile]);

  function open(match: Match | undefined): void {
    if (answer !== undefined && match !== undefined) {
      setAnswer({ ...answer, index: answer.matches.indexOf(match) });
      openFile(match);
    }
  }

  function step(direction: Direction): void {
    if (answer?.query === query) {
      open(answer.matches[stepped(answer.index, direction, answer.matches.length)]);
    }
  }

  return { query, answer, setQuery, open, step };
}
