import { FolderGit2 } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { useDiscovery } from "./discover-store.ts";
import { GitHubForm } from "./GitHubForm.tsx";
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

export function GitHubSources({ scan }: { scan?: ReactNode }): ReactNode {
  const request = useDiscovery((discovery) => discovery.request);
  return (
    <>
      <GitHubForm />
      {request.step === "failed" && (
        <div className="github-failure">
          <FailureNotice error={request.error} onRetry={request.retry} />
        </div>
      )}
      {scan ?? <Found />}
    </>
  );
}
