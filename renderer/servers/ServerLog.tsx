import type { ReactNode } from "react";
import { count } from "../../shared/wording.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { TextView } from "../viewer/TextView.tsx";

export function ServerLog({
  lines,
  startsOpen,
}: {
  lines: string[];
  startsOpen: boolean;
}): ReactNode {
  const header = (
    <>
      <strong className="card-row-main">Log</strong>
      <span className="faint">{count(lines.length, "line")}, secrets redacted</span>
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
