import type { ReactNode } from "react";
import type { Span } from "../../shared/package-search.ts";
import { PackageText } from "../ui/PackageText.tsx";
import type { CodeLine, Target } from "./code-pages.ts";

const SIGNS = { added: "+", removed: "−", same: "" };

interface RowProps {
  line: CodeLine;
  /** Only for the row that holds it. */
  target?: Target;
}

function markedPart({ line, target }: RowProps): Span | undefined {
  const offset = line.part?.start ?? 0;
  const span = target?.span;
  return span ? { start: span.start - offset, end: span.end - offset } : line.emphasis;
}

function LineText({ line, target }: RowProps): ReactNode {
  const endsInReturn = line.change !== undefined && line.text.endsWith("\r");
  const text = endsInReturn ? line.text.slice(0, -1) : line.text;
  const { start, end } = markedPart({ line, target }) ?? { start: text.length, end: text.length };
  return (
    <code>
      <PackageText layout="exact" text={text.slice(0, start)} />
      {start < Math.min(end, text.length) && (
        <span className="code-emphasis">
          <PackageText layout="exact" text={text.slice(start, end)} />
        </span>
      )}
      {end < text.length && <PackageText layout="exact" text={text.slice(end)} />}
      {endsInReturn && (
        <span className="code-return" title="Carriage return">
          CR
        </span>
      )}
    </code>
  );
}

export function CodeRow({ line, target }: RowProps): ReactNode {
  const { change, oldLine, newLine, continued } = line;
  if (change === "gap") {
    return <div className="code-gap">Unchanged lines</div>;
  }
  return (
    <div className="code-row" data-change={change} aria-current={target ? "location" : undefined}>
      {change !== undefined && <span className="code-number">{oldLine}</span>}
      <span className="code-number">
        {newLine}
        {continued && <span title="Continued from the previous page">…</span>}
      </span>
      {change !== undefined && <span className="code-sign">{SIGNS[change]}</span>}
      <LineText line={line} target={target} />
    </div>
  );
}
