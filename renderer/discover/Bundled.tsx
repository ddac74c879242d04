import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { BundledItem } from "../../shared/discovery.ts";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { Installed } from "../../shared/workspace.ts";
import { isIdTaken } from "../import/free-id.ts";
import { previewBundled } from "../import/import-store.ts";
import { KINDS } from "../review/kinds.ts";
import { showExtension } from "../state/navigation-store.ts";
import { useCatalogue } from "../state/use-catalogue.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Replied } from "../ui/Replied.tsx";
import "./Bundled.css";

function Card({ item, isInstalled }: { item: BundledItem; isInstalled: boolean }): ReactNode {
  const { kind, id, name, description } = item;
  const Icon = KINDS[kind].icon;
  return (
    <li className="bundled-card card">
      <div className="card-row">
        <span className="review-icon">
          <Icon />
        </span>
        <div className="card-row-main">
          <h2>{name}</h2>
          {id !== name && <p className="faint">{id}</p>}
        </div>
      </div>
      <p className="soft">{description}</p>
      <div className="cluster">
        {isInstalled ? (
          <>
            <Button size="small" label={`Open ${name}`} onClick={() => showExtension(item)}>
              Open
            </Button>
            <Badge tone="success" icon={CircleCheck}>
              Installed
            </Badge>
          </>
        ) : (
          <Button size="small" label={`Review ${name}`} onClick={() => previewBundled(id)}>
            Review
          </Button>
        )}
      </div>
    </li>
  );
}

export function Bundled({
  kind,
  installed,
}: {
  kind: ExtensionKind;
  installed: Installed[];
}): ReactNode {
  const catalogue = useCatalogue();
  return (
    <Replied reply={catalogue} waiting="Reading the catalogue…">
      {({ bundled }) => (
        <div className="panel-scroll discover-scroll">
          <ul className="bundled" aria-label={`Bundled ${kind}s`}>
            {bundled
              .filter((item) => item.kind === kind)
              .map((item) => (
                <Card key={item.id} item={item} isInstalled={isIdTaken(installed, item)} />
              ))}
          </ul>
        </div>
      )}
    </Replied>
  );
}
