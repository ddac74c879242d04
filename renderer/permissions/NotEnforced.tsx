import type { ReactNode } from "react";
import type { UnenforcedKey } from "../../shared/permissions.ts";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { placeOf } from "./Origin.tsx";

export function NotEnforced({ keys }: { keys: UnenforcedKey[] }): ReactNode {
  return (
    <Section heading="h2" title="Not enforced" note="In your files, but without effect here.">
      <LongList className="card card-rows" items={keys} first={10}>
        {({ key, reason, file, line }) => (
          <>
            <code>
              <PackageText text={key} />
            </code>
            <p className="soft">
              <PackageText text={reason} />
            </p>
            <p className="faint" title={file}>
              <PackageText text={placeOf(file, line)} />
            </p>
          </>
        )}
      </LongList>
    </Section>
  );
}
