import type { ReactNode, SubmitEvent } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import { scanRemote, searchGitHub, useDiscovery } from "../discover/discover-store.ts";
import { namesRepository } from "../discover/names-repository.ts";
import { QueryField } from "../discover/QueryField.tsx";
import { scanEntries } from "../discover/scan-entries.ts";
import { previewCandidates } from "../import/import-store.ts";
import { showDiscover } from "../state/navigation-store.ts";
import { Button } from "../ui/Button.tsx";

/** Discover shows the progress, a failure or the choice. A source that is one extension needs none. */
async function open(kind: ExtensionKind, wanted: string): Promise<void> {
  showDiscover(kind, "remote");
  if (!namesRepository(wanted)) {
    return searchGitHub(wanted);
  }
  const before = useDiscovery.getState().remote;
  await scanRemote(wanted);
  const { remote } = useDiscovery.getState();
  if (remote === undefined || remote === before) {
    return;
  }
  const entries = scanEntries(remote.scan);
  const plugins = entries.filter((entry) => entry.kind === "plugin");
  const isWhole = plugins.length === 1 && plugins[0]?.path === ".";
  const [only, other] = isWhole ? plugins : entries;
  if (only !== undefined && other === undefined) {
    await previewCandidates(remote.scan, [only]);
  }
}

export function SourceForm({ kind }: { kind: ExtensionKind }): ReactNode {
  const text = useDiscovery((discovery) => discovery.text);
  const wanted = text.trim();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (wanted !== "") {
      void open(kind, wanted);
    }
  }

  return (
    <form className="first-run-source" onSubmit={submit}>
      <QueryField
        label="Repository or URL"
        placeholder="owner/repo, a URL, npm:name, or words to search for"
        maxLength={2000}
        value={text}
        onChange={(value) => useDiscovery.setState({ text: value })}
      />
      <Button variant="primary" disabled={wanted === ""}>
        {wanted === "" || namesRepository(wanted) ? "Review" : "Search"}
      </Button>
    </form>
  );
}
