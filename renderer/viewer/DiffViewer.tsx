import { type ReactNode, useCallback, useMemo } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { CallInput } from "../../shared/ipc.ts";
import type { DiffLine } from "../../shared/review.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Replied } from "../ui/Replied.tsx";
import { CodeView } from "./CodeView.tsx";
import { differsOnlyInLineEndings, diffLines } from "./diff-lines.ts";
import "./DiffViewer.css";

export function Hunks({ path, hunks }: { path: string; hunks: DiffLine[][] }): ReactNode {
  const all = useMemo(() => diffLines(hunks), [hunks]);
  const onlyEndings = useMemo(() => differsOnlyInLineEndings(hunks), [hunks]);
  const lines = useCallback(() => all, [all]);
  if (hunks.length === 0) {
    return (
      <p className="diff-note">No line differs: the file is empty, or only its encoding changed.</p>
    );
  }
  return (
    <>
      {onlyEndings && <p className="diff-note">Only the line endings of this file differ.</p>}
      <CodeView label={`Changes to ${revealOnOneLine(path)}`} path={path} lines={lines} />
    </>
  );
}

export function DiffViewer({ digest, path, against }: CallInput<"diffFile">): ReactNode {
  const reply = useReply(
    useCallback(
      () => call("diffFile", { digest, path, ...(against && { against }) }),
      [digest, path, against],
    ),
  );
  return (
    <Replied reply={reply} waiting="Comparing…">
      {(diff) =>
        diff.type === "text" ? (
          <Hunks path={path} hunks={diff.hunks} />
        ) : (
          <p className="diff-note">This file is not text, so its changes cannot be shown.</p>
        )
      }
    </Replied>
  );
}
