import type { ReactNode } from "react";
import { itemName, type LeftAlone } from "../../shared/inventory.ts";
import { count } from "../../shared/wording.ts";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";

export function LeftAloneNotice({ left }: { left: LeftAlone[] }): ReactNode {
  if (left.length === 0) {
    return null;
  }
  const stays = count(
    left.length,
    "cannot be adopted, and stays as it is",
    "cannot be adopted, and stay as they are",
  );
  return (
    <Notice tone="warning" title={stays}>
      <LongList items={left} first={3}>
        {({ id, error }) => (
          <>
            <PackageText text={`${itemName(id)}: ${error.message}`} />{" "}
            <NextStep hint={error.hint} />
          </>
        )}
      </LongList>
    </Notice>
  );
}
