import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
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
import { type Picks, picksOf } from "../ui/picks.ts";
import { Replied } from "../ui/Replied.tsx";
import { SelectAll } from "../ui/SelectAll.tsx";
import { SelectionBar } from "../ui/SelectionBar.tsx";
import "./Bundled.css";

interface CardProps {
  item: BundledItem;
  isInstalled: boolean;
  picks: Picks<BundledItem>;
}

function Card({ item, isInstalled, picks }: CardProps): ReactNode {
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
        {!isInstalled && (
          <input
            type="checkbox"
            aria-label={`Select ${name}`}
            checked={picks.has(item)}
            onChange={(event) => picks.set([item], event.target.checked)}
          />
        )}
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
          <Button size="small" label={`Review ${name}`} onClick={() => previewBundled([id])}>
            Review
          </Button>
        )}
      </div>
    </li>
  );
}

interface BundledProps {
  kind: ExtensionKind;
  installed: Installed[];
}

function Cards({ kind, installed, items }: BundledProps & { items: BundledItem[] }): ReactNode {
  const [pickedIds, setPickedIds] = useState<ReadonlySet<string>>(new Set());
  const picks = picksOf(pickedIds, ({ id }: BundledItem) => id, setPickedIds);
  const available = items.filter((item) => !isIdTaken(installed, item));
  const picked = available.filter(picks.has);
  return (
    <>
      {available.length > 1 && <SelectAll items={available} picks={picks} />}
      <div className="panel-scroll discover-scroll">
        <ul className="bundled" aria-label={`Bundled ${kind}s`}>
          {items.map((item) => (
            <Card key={item.id} item={item} isInstalled={!available.includes(item)} picks={picks} />
          ))}
        </ul>
      </div>
      {picked.length > 0 && (
        <SelectionBar picked={picked.length} onClear={() => setPickedIds(new Set())}>
          <Button variant="primary" onClick={() => previewBundled(picked.map(({ id }) => id))}>
            Review {picked.length}
          </Button>
        </SelectionBar>
      )}
    </>
  );
}

export function Bundled(props: BundledProps): ReactNode {
  const catalogue = useCatalogue();
  return (
    <Replied reply={catalogue} waiting="Reading the catalogue…">
      {({ bundled }) => (
        <Cards {...props} items={bundled.filter(({ kind }) => kind === props.kind)} />
      )}
    </Replied>
  );
}
