import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { Installed } from "../../shared/workspace.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { useDiscovery } from "./discover-store.ts";
import { GitHubForm } from "./GitHubForm.tsx";
import { ScanResults } from "./ScanResults.tsx";
import { SearchResults } from "./SearchResults.tsx";
import "./GitHubSources.css";

function Found(): ReactNode {
  const search = useDiscovery((discovery) => discovery.search);
  if (search !== undefined) {
    return <SearchResults search={search} />;
  }
  return (
    <EmptyState
      icon={FolderGit2}
      title="See what a repository holds"
      text="Paste a repository or marketplace, such as anthropics/skills, or search by words. Every file is checked against its commit, and nothing runs."
    />
  );
}

interface GitHubSourcesProps {
  kind: ExtensionKind;
  installed: Installed[];
}

export function GitHubSources(props: GitHubSourcesProps): ReactNode {
  const request = useDiscovery((discovery) => discovery.request);
  const open = useDiscovery((discovery) => discovery.github);
  return (
    <>
      <GitHubForm />
      {request.step === "failed" && (
        <div className="github-failure">
          <FailureNotice error={request.error} onRetry={request.retry} />
        </div>
      )}
      {open ? <ScanResults open={open} {...props} /> : <Found />}
    </>
  );
}
