import type { ReactNode } from "react";
import type { Verdict } from "../../shared/health.ts";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";

export function VerdictReport({ covered, faults, failure }: Verdict): ReactNode {
  if (failure === undefined) {
    return <Notice tone="success" title={`Verified ${covered}, byte for byte.`} />;
  }
  if (failure.code === "nothing-to-verify") {
    return <Notice tone="info" title={failure.message} />;
  }
  return (
    <>
      <FailureNotice error={failure} />
      <LongList className="card card-rows" items={faults}>
        {({ extension, message }) => (
          <>
            {extension && (
              <strong>
                <PackageText text={extension} />
              </strong>
            )}
            <p className="soft">
              <PackageText text={message} />
            </p>
          </>
        )}
      </LongList>
    </>
  );
}
