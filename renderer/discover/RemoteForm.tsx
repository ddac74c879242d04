import { GitBranch } from "lucide-react";
import type { ReactNode, SubmitEvent } from "react";
import { Button } from "../ui/Button.tsx";
import { scanRemote, searchGitHub, useDiscovery } from "./discover-store.ts";
import { namesRepository } from "./names-repository.ts";
import { QueryField } from "./QueryField.tsx";
import "../ui/Field.css";

export function RemoteForm(): ReactNode {
  const { text, ref, request } = useDiscovery();
  const wanted = text.trim();
  const isSource = namesRepository(wanted);
  const isIdle = wanted !== "" && request.step !== "working";

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isIdle) {
      void (isSource ? scanRemote(wanted, ref.trim()) : searchGitHub(wanted));
    }
  }

  return (
    <form className="remote-form" onSubmit={submit}>
      <QueryField
        label="Repository, package or words"
        placeholder="owner/repo, npm:name, a git URL, or words to search GitHub for"
        maxLength={2000}
        value={text}
        onChange={(value) => useDiscovery.setState({ text: value })}
      />
      {isSource && (
        <>
          <label className="field remote-ref">
            <GitBranch />
            <input
              aria-label="Branch, tag, commit or version"
              placeholder="Branch, tag or version"
              spellCheck={false}
              maxLength={255}
              value={ref}
              onChange={(event) => useDiscovery.setState({ ref: event.target.value })}
            />
          </label>
          <Button disabled={!isIdle} onClick={() => searchGitHub(wanted)}>
            Search
          </Button>
        </>
      )}
      <Button variant="primary" disabled={!isIdle}>
        {isSource ? "Scan" : "Search"}
      </Button>
    </form>
  );
}
