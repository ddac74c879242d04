import type { ReactNode } from "react";
import type { ToolDefinition } from "../../shared/runtime.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { CallForm } from "./CallForm.tsx";
import type { ServerRef } from "./use-server-test.ts";

function Tool({ target, tool }: { target: ServerRef; tool: ToolDefinition }): ReactNode {
  const header = (
    <>
      <code className="server-tool-name">
        <PackageText text={tool.name} />
      </code>
      <span className="server-tool-summary faint card-row-main truncate">
        <PackageText text={tool.title ?? tool.description ?? ""} />
      </span>
    </>
  );
  return (
    <Disclosure header={header} startsOpen={false}>
      <CallForm target={target} tool={tool} />
    </Disclosure>
  );
}

export function OfferedTools({
  target,
  tools,
}: {
  target: ServerRef;
  tools: ToolDefinition[];
}): ReactNode {
  return (
    <LongList className="server-tools card" items={tools} keyOf={({ name }) => name}>
      {(tool) => <Tool target={target} tool={tool} />}
    </LongList>
  );
}
