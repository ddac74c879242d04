import { ArrowLeft, FileArchive, Folder, FolderGit2, Package, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Scan } from "../../shared/discovery.ts";
import { describeOrigin } from "../../shared/origin.ts";
import type { Origin } from "../../shared/review.ts";
import { OriginWarnings } from "../review/OriginWarnings.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { closeScan, useDiscovery } from "./discover-store.ts";

const ICONS = {
  github: FolderGit2,
  git: FolderGit2,
  npm: Package,
  zip: FileArchive,
  path: Folder,
  bundled: Folder,
  listing: Package,
};

function Place({ origin }: { origin: Origin }): ReactNode {
  if (origin.type !== "github") {
    return (
      <h2>
        <PackageText text={describeOrigin(origin)} />
      </h2>
    );
  }
  const { repository, path, ref, commit } = origin;
  const branch = ref === commit ? "" : `${ref ?? "default branch"} `;
  return (
    <>
      <h2>
        <PackageText text={path === "" ? repository : `${repository}/${path}`} />
      </h2>
      <p className="faint">
        <PackageText text={branch} />
        at <code>{commit}</code>
      </p>
    </>
  );
}

export function ScanHeader({ scan }: { scan: Scan }): ReactNode {
  const { origin } = scan;
  const hasResults = useDiscovery(({ search }) => search !== undefined);
  const Icon = ICONS[origin.type];
  return (
    <>
      <div className="card-row">
        <Icon />
        <div className="card-row-main cluster">
          <Place origin={origin} />
        </div>
        {hasResults && origin.type === "github" ? (
          <Button variant="quiet" size="small" icon={ArrowLeft} onClick={() => closeScan(scan)}>
            Search results
          </Button>
        ) : (
          <IconButton icon={X} label="Close this scan" onClick={() => closeScan(scan)} />
        )}
      </div>
      <OriginWarnings origin={origin} />
    </>
  );
}
