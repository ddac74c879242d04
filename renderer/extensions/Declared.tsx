import { Download, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { previewDeclared } from "../import/import-store.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { remove } from "./actions.ts";
import { DetailHeader } from "./DetailHeader.tsx";

interface DeclaredProps {
  row: Installed;
  declared: NonNullable<Installed["declared"]>;
}

function Entry({ declared: { spec, file } }: Pick<DeclaredProps, "declared">): ReactNode {
  return (
    <>
      <code>
        <PackageText text={spec} />
      </code>{" "}
      is declared in{" "}
      <code>
        <PackageText text={file} />
      </code>
      .
    </>
  );
}

export function DeclaredNotice({ row, declared }: DeclaredProps): ReactNode {
  const title = declared.switchedOff ? "Settings switch it off" : "Declared in settings";
  return (
    <Notice tone={declared.switchedOff ? "warning" : "neutral"} title={title}>
      <p>
        <Entry declared={declared} /> {row.inPlace && "Its files stay where they are. "}
        {declared.switchedOff && 'To use it, take "enabled": false out of its entry.'}
      </p>
    </Notice>
  );
}

export function NotFetchedDetail({ row, declared }: DeclaredProps): ReactNode {
  const title = row.inPlace ? "Nothing is at its path" : "Declared, and not fetched yet";
  const nextStep = row.inPlace
    ? "Correct the path, which starts from that file's folder."
    : "Fetching runs nothing, and shows you its files before they are imported.";
  return (
    <>
      <div className="panel-scroll">
        <DetailHeader row={row} />
        <div className="panel-padding">
          <Notice tone="warning" title={title}>
            <p>
              <Entry declared={declared} /> {nextStep}
            </p>
          </Notice>
        </div>
      </div>
      <ActionBar summary="Out of service.">
        <Button icon={Trash2} onClick={() => remove(row)}>
          Remove from settings
        </Button>
        {!row.inPlace && (
          <Button variant="primary" icon={Download} onClick={() => previewDeclared(row)}>
            Fetch for review
          </Button>
        )}
      </ActionBar>
    </>
  );
}
