import { GitBranch, Search } from "lucide-react";
import type { ReactNode, SubmitEvent } from "react";
import { Button } from "../ui/Button.tsx";
import { scanGitHub, searchGitHub, useDiscovery } from "./discover-store.ts";
import { namesRepository } from "./names-repository.ts";
import "../ui/Field.css";

export function GitHubForm(): ReactNode {
  const { text, ref, request } = useDiscovery();
  const wanted = text.trim();
  const isSource = namesRepository(wanted);
  const isIdle = wanted !== "" && request.step !== "working";

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isIdle) {
      void (isSource ? scanGitHub(wanted, ref.trim()) : searchGitHub(wanted));
    }
  }

  return (
    <form className="github-form" onSubmit={submit}>
      <label className="field">
        <Search />
        <input
          type="search"
          aria-label="Repository, URL or words"
          placeholder="owner/repo, a GitHub URL, or words to search for"
          spellCheck={false}
          maxLength={2000}
          value={text}
          onChange={(event) => useDiscovery.setState({ text: event.target.value })}
        />
      </label>
      {isSource && (
        <>
          <label className="field github-ref">
            <GitBranch />
            <input
              aria-label="Branch, tag or commit"
              placeholder="Branch, tag or commit"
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
