import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import {
  changeLine,
  packageLine,
  type Sealing,
  SHORT_LIST,
  sealingLines,
} from "../../shared/packages.ts";
import { count } from "../../shared/wording.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";

interface ListProps {
  noun: string;
  lines: string[];
  startsOpen: boolean;
}

function List({ noun, lines, startsOpen }: ListProps): ReactNode {
  return (
    <Disclosure header={count(lines.length, noun)} startsOpen={startsOpen}>
      <LongList className="boundary-details" items={lines}>
        {(line) => <PackageText text={line} />}
      </LongList>
    </Disclosure>
  );
}

/** The packages that a server runs from, or why it has none. */
export function Packages({ sealing }: { sealing: Sealing }): ReactNode {
  const { tree, changes = [] } = sealing.state === "sealed" ? sealing : {};
  return (
    <>
      {changes.length > 0 && (
        <List noun="changed package" lines={changes.map(changeLine)} startsOpen />
      )}
      <LongList items={sealingLines(sealing)}>
        {({ text, isWarning }) => (
          <p className={isWarning ? "boundary-caveat" : "soft"}>
            {isWarning && <TriangleAlert />}
            <PackageText text={text} />
          </p>
        )}
      </LongList>
      {tree && (
        <List
          noun="package"
          lines={tree.packages.map((each) => packageLine(each))}
          startsOpen={tree.packages.length <= SHORT_LIST}
        />
      )}
    </>
  );
}
