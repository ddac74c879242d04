import { memo, type ReactNode } from "react";
import type { Span } from "../../shared/package-search.ts";
import { PackageText } from "../ui/PackageText.tsx";
import type { CodeLine, Target } from "./code-pages.ts";
import { piecesOf, type Token } from "./colours/tokens.ts";

const SIGNS = { added: "+", removed: "−", same: "" };

interface RowProps {
  line: CodeLine;
  /** Only for the row that holds it. */
  target?: Target;
  tokens?: Token[];
}

function markedPart({ line, target }: RowProps): Span | undefined {
  const offset = line.part?.start ?? 0;
  const span = target?.span;
  return span ? { start: span.start - offset, end: span.end - offset } : line.emphasis;
}

function coloured(text: string, tokens: Token[], span: Span): ReactNode {
  return piecesOf(text, tokens, span).map(({ start, text, colour }) => (
    <span key={start} data-colour={colour}>
      <PackageText layout="exact" text={text} />
    </span>
  ));
}

function LineText({ line, target, tokens = [] }: RowProps): ReactNode {
  const endsInReturn = line.change !== undefined && line.text.endsWith("\r");
  const text = endsInReturn ? line.text.slice(0, -1) : line.text;
  const { start, end } = markedPart({ line, target }) ?? { start: text.length, end: text.length };
  return (
    <code>
      {coloured(text, tokens, { start: 0, end: start })}
      {start < Math.min(end, text.length) && (
        <span className="code-emphasis">
          <PackageText layout="exact" text={text.slice(start, end)} />
        </span>
      )}
      {coloured(text, tokens, { start: end, end: text.length })}
      {endsInReturn && (
        <span className="code-return" title="Carriage return">
          CR
        </span>
      )}
    </code>
  );
}

export const CodeRow = memo(function CodeRow({ line, target, tokens }: RowProps): ReactNode {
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
      <LineText line={line} target={target} tokens={tokens} />
    </div>
  );
});
