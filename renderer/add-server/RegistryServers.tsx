import { Archive, SearchX, Server } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { RegistryServer, RegistryWay } from "../../shared/new-server.ts";
import { count } from "../../shared/wording.ts";
import { QueryField } from "../discover/QueryField.tsx";
import { ResultRow } from "../discover/ResultRow.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Section } from "../ui/Section.tsx";
import { reviewServer, searchRegistry, useRegistrySearch } from "./add-server-store.ts";
import "../discover/RemoteSources.css";

const WAYS: Record<RegistryWay, string> = {
  npm: "npm package",
  remote: "remote server",
  pypi: "Python package",
  oci: "Docker image",
};

function Result({ server }: { server: RegistryServer }): ReactNode {
  const { name, title, description, version, ways, deprecated } = server;
  const badge = deprecated && (
    <Badge tone="warning" icon={Archive}>
      Deprecated
    </Badge>
  );
  return (
    <ResultRow name={name} badges={badge} facts={[title, version]} description={description}>
      {ways.length === 0 && <span className="faint">Not in a form that Plugseal can start</span>}
      {ways.map((way) => (
        <Button
          key={way}
          size="small"
          label={`Review ${WAYS[way]} ${name}`}
          onClick={() => reviewServer(`registry:${name}#${way}`)}
        >
          Review {WAYS[way]}
        </Button>
      ))}
    </ResultRow>
  );
}

function Found(): ReactNode {
  const search = useRegistrySearch();
  if (search.step === "failed") {
    return (
      <div className="remote-failure">
        <FailureNotice error={search.error} onRetry={() => searchRegistry(search.query)} />
      </div>
    );
  }
  if (search.step !== "found") {
    return (
      <EmptyState
        icon={Server}
        title="Search the MCP registry"
        text="Give a part of a server's name. Each server gets the same review as any plugin, and nothing runs."
      />
    );
  }
  const { servers, hasMore } = search.found;
  if (servers.length === 0) {
    const title = `No server matches “${revealOnOneLine(search.query)}”`;
    return <EmptyState icon={SearchX} title={title} text="Start with one word of its name." />;
  }
  return (
    <div className="panel-scroll discover-scroll">
      <Section
        heading="h2"
        title={`${hasMore ? "The first " : ""}${count(servers.length, "server")}`}
        note="Anyone can list a server. Plugseal has not checked any."
      >
        <ul className="card card-rows">
          {servers.map((server) => (
            <Result key={server.name} server={server} />
          ))}
        </ul>
      </Section>
    </div>
  );
}

export function RegistryServers(): ReactNode {
  const search = useRegistrySearch();
  const [query, setQuery] = useState("query" in search ? search.query : "");
  const isIdle = query.trim() !== "" && search.step !== "working";

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isIdle) {
      void searchRegistry(query.trim());
    }
  }

  return (
    <>
      <form className="remote-form" onSubmit={submit}>
        <QueryField
          label="Server name"
          placeholder="A part of its name, such as postgres"
          maxLength={200}
          value={query}
          onChange={setQuery}
        />
        <Button variant="primary" disabled={!isIdle}>
          Search
        </Button>
      </form>
      <Found />
    </>
  );
}
