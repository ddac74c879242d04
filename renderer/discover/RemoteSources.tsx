import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { Installed } from "../../shared/workspace.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { useDiscovery } from "./discover-store.ts";
import { RemoteForm } from "./RemoteForm.tsx";
import { ScanResults } from "./ScanResults.tsx";
import { SearchResults } from "./SearchResults.tsx";
import "./RemoteSources.css";

function Found(): ReactNode {
  const search = useDiscovery((discovery) => discovery.search);
  const hasFailed = useDiscovery((discovery) => discovery.request.step === "failed");
  // Under a failure, an earlier "No repository matches" would read as its explanation.
  if (hasFailed && !search?.repositories.length) {
    return null;
  }
  if (search !== undefined) {
    return <SearchResults search={search} />;
  }
  return (
    <EmptyState
      icon={FolderGit2}
      title="See what a repository or package holds"
      text="Paste a GitHub repository such as anthropics/skills, npm:name or a git URL, or search GitHub by words. Every file is checked against its commit or integrity hash, and nothing runs."
    />
  );
}

interface RemoteSourcesProps {
  kind: ExtensionKind;
  installed: Installed[];
}

export function RemoteSources(props: RemoteSourcesProps): ReactNode {
  const request = useDiscovery((discovery) => discovery.request);
  const open = useDiscovery((discovery) => discovery.remote);
  return (
    <>
      <RemoteForm />
      {request.step === "failed" && (
        <div className="remote-failure">
          <FailureNotice error={request.error} onRetry={request.retry} />
        </div>
      )}
      {open ? <ScanResults open={open} {...props} /> : <Found />}
    </>
  );
}
