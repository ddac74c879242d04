import type { ReactNode } from "react";
import { PackageText } from "../ui/PackageText.tsx";
import type { CodeLine } from "./code-pages.ts";

const SIGNS = { added: "+", removed: "−", same: "" };

function scrollToMiddle(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "center" });
}

function LineText({ line }: { line: CodeLine }): ReactNode {
  const endsInReturn = line.change !== undefined && line.text.endsWith("\r");
  const text = endsInReturn ? line.text.slice(0, -1) : line.text;
  const { start, end } = line.emphasis ?? { start: text.length, end: text.length };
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

export function CodeRow({ line, isTarget }: { line: CodeLine; isTarget: boolean }): ReactNode {
  const { change, oldLine, newLine, continued } = line;
  if (change === "gap") {
    return <div className="code-gap">Unchanged lines</div>;
  }
  return (
    <div
      ref={isTarget ? scrollToMiddle : undefined}
      className="code-row"
      data-change={change}
      aria-current={isTarget ? "location" : undefined}
    >
      {change !== undefined && <span className="code-number">{oldLine}</span>}
      <span className="code-number">
        {newLine}
        {continued && <span title="Continued from the previous page">…</span>}
      </span>
      {change !== undefined && <span className="code-sign">{SIGNS[change]}</span>}
      <LineText line={line} />
    </div>
  );
}
