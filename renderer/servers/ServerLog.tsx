import type { ReactNode } from "react";
import { count } from "../../shared/wording.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { TextView } from "../viewer/TextView.tsx";

interface ServerLogProps {
  lines: string[];
  isRedacted?: boolean;
  startsOpen: boolean;
}

export function ServerLog({ lines, isRedacted, startsOpen }: ServerLogProps): ReactNode {
  const header = (
    <>
      <strong className="card-row-main">Log</strong>
      <span className="faint">
        {count(lines.length, "line")}
        {isRedacted && ", secrets redacted"}
      </span>
    </>
  );
  return (
    <Disclosure header={header} startsOpen={startsOpen}>
      {lines.length > 0 ? (
        <div className="server-output">
          <TextView label="Log" text={lines.join("\n")} />
        </div>
      ) : (
        <p className="server-note soft">The server has logged nothing.</p>
      )}
    </Disclosure>
  );
}
