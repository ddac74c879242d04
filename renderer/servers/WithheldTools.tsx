import { type ReactNode, useState } from "react";
import type { Asker, ToolList, WithheldTool } from "../../shared/runtime.ts";
import { textLabel } from "../../shared/server-list.ts";
import { OPEN_DIFFS } from "../review/ChangedFile.tsx";
import { attempt } from "../state/attempt.ts";
import { showToast } from "../state/toast-store.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Hunks } from "../viewer/DiffViewer.tsx";
import type { ServerRef } from "./use-server-test.ts";
import { WhoAsks } from "./WhoAsks.tsx";

function Definition({
  withheld,
  startsOpen,
}: {
  withheld: Omit<WithheldTool, "tool"> & { label: string };
  startsOpen: boolean;
}): ReactNode {
  const { label, change, diff } = withheld;
  const header = (
    <>
      <code className="card-row-main">
        <PackageText text={label} />
      </code>
      {change === "new" ? <Badge tone="success">New</Badge> : <Badge tone="warning">Changed</Badge>}
    </>
  );
  return (
    <Disclosure header={header} startsOpen={startsOpen}>
      <Hunks path={label} hunks={diff} />
    </Disclosure>
  );
}

export function WithheldTools({
  target,
  tools,
  amount,
}: {
  target: ServerRef;
  tools: ToolList;
  amount: string;
}): ReactNode {
  const { hash } = tools;
  const [asks, setAsks] = useState<Asker | undefined>(tools.asks ? undefined : "plugseal");
  const withheld = [
    ...tools.withheld.map(({ tool, ...rest }) => ({ label: tool.name, ...rest })),
    ...tools.withheldTexts.map(({ text, ...rest }) => ({ label: textLabel(text), ...rest })),
  ];

  async function approve(): Promise<void> {
    const outcome = await attempt("approveTools", { ...target, hash, asks });
    if (outcome.ok && outcome.value === "approved") {
      showToast({ tone: "success", message: `Approved ${amount}.` });
    }
  }

  const action = (
    <Button variant="primary" onClick={approve}>
      Approve {amount}
    </Button>
  );
  return (
    <>
      <Notice tone="warning" title={`${amount} withheld from your agents`} action={action}>
        <p>A model reads all of this as instructions. Read each part before you approve.</p>
      </Notice>
      <WhoAsks asks={asks ?? tools.asks} onChoose={setAsks} />
      <LongList key={hash} className="stack" items={withheld}>
        {(each, index) => <Definition withheld={each} startsOpen={index < OPEN_DIFFS} />}
      </LongList>
    </>
  );
}
