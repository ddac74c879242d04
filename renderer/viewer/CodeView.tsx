import { ChevronLeft, ChevronRight } from "lucide-react";
import {
  type CSSProperties,
  type ReactNode,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { formatNumber } from "../../shared/wording.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { CodeRow } from "./CodeRow.tsx";
import { type CodeLine, type CodePage, findPage, holdsTarget, type Target } from "./code-pages.ts";
import { useTokens } from "./colours/use-tokens.ts";
import "./CodeView.css";

interface PagerProps {
  page: CodePage;
  onTurn: (index: number) => void;
}

function Pager({ page: { index, count }, onTurn }: PagerProps): ReactNode {
  return (
    <div className="code-pager">
      <span>Too long for one page</span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={index === 0}
        onClick={() => onTurn(index - 1)}
      />
      <input
        type="range"
        aria-label="Page"
        min={1}
        max={count}
        value={index + 1}
        onChange={(event) => onTurn(event.target.valueAsNumber - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={index === count - 1}
        onClick={() => onTurn(index + 1)}
      />
      <strong aria-live="polite">
        Page {formatNumber(index + 1)} of {formatNumber(count)}
      </strong>
    </div>
  );
}

function gutterStyle(lines: CodeLine[]): CSSProperties {
  const highest = Math.max(10, ...lines.flatMap((line) => [line.oldLine ?? 0, line.newLine ?? 0]));
  return { "--digits": String(highest).length } as CSSProperties;
}

interface CodeViewProps {
  label: string;
  /** It tells the language. Without it, the text has no colours. */
  path?: string;
  /** Called again for each page, so keep its identity stable. */
  lines: () => Iterable<CodeLine>;
  /** Each new one is brought into sight. */
  target?: Target;
}

/** Long lines wrap and long files get pages: no part of a file is out of sight unannounced. */
export function CodeView({ label, path, lines, target }: CodeViewProps): ReactNode {
  const [turned, setTurned] = useState<{ page: number; from?: Target }>();
  const wanted = turned !== undefined && turned.from === target ? turned : target;
  const page = useMemo(() => findPage(lines(), wanted ?? {}), [lines, wanted]);
  const tokens = useTokens(path, page.lines);
  const view = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const row = wanted && view.current?.querySelector("[aria-current]");
    // A wrapped line can be taller than the view.
    (row?.querySelector(".code-emphasis") ?? row)?.scrollIntoView({ block: "center" });
  }, [wanted]);

  function turnTo(index: number): void {
    setTurned({ page: index, from: target });
  }

  function readOn(): void {
    turnTo(page.index + 1);
    view.current?.querySelector("input")?.focus();
  }

  return (
    <div ref={view} className="code-view">
      {page.count > 1 && <Pager page={page} onTurn={turnTo} />}
      {/* biome-ignore lint/a11y: a scrolling area needs a name and a tab stop, but is no landmark */}
      <div key={page.index} className="code-lines" role="group" aria-label={label} tabIndex={0}>
        <div style={gutterStyle(page.lines)}>
          {page.lines.map((line, index) => (
            <CodeRow
              // biome-ignore lint/suspicious/noArrayIndexKey: the lines of a page never move
              key={index}
              line={line}
              tokens={tokens[index]}
              target={target && holdsTarget(line, target) ? target : undefined}
            />
          ))}
        </div>
        {page.index + 1 < page.count && (
          <div className="code-gap">
            <Button size="small" onClick={readOn}>
              Continue on page {formatNumber(page.index + 2)}
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}
