import { Archive, GitFork, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Repository } from "../../shared/discovery.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { count } from "../../shared/wording.ts";
import { formatDay } from "../activity/dates.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Section } from "../ui/Section.tsx";
import { type OpenSearch, scanRemote } from "./discover-store.ts";
import { ResultRow } from "./ResultRow.tsx";

function Result({ repository }: { repository: Repository }): ReactNode {
  const { name, description, stars, pushedAt, license, archived, fork } = repository;
  const facts = [count(stars, "star"), license, pushedAt && `pushed ${formatDay(pushedAt)}`];
  const badges = (
    <>
      {archived && (
        <Badge tone="warning" icon={Archive}>
          Archived
        </Badge>
      )}
      {fork && <Badge icon={GitFork}>Fork</Badge>}
    </>
  );
  return (
    <ResultRow name={name} badges={badges} facts={facts} description={description}>
      <Button size="small" label={`Scan ${revealOnOneLine(name)}`} onClick={() => scanRemote(name)}>
        Scan
      </Button>
    </ResultRow>
  );
}

export function SearchResults({ search }: { search: OpenSearch }): ReactNode {
  const { query, total, repositories } = search;
  if (repositories.length === 0) {
    return (
      <EmptyState
        icon={SearchX}
        title={`No repository matches “${revealOnOneLine(query)}”`}
        text="Try fewer words, or paste the repository's URL."
      />
    );
  }
  const all = count(total, "repository", "repositories");
  return (
    <div className="panel-scroll discover-scroll">
      <Section
        heading="h2"
        title={total > repositories.length ? `The first ${repositories.length} of ${all}` : all}
        note="As GitHub ranks them. Plugseal has not checked any."
      >
        <ul className="card card-rows">
          {repositories.map((repository) => (
            <Result key={repository.name} repository={repository} />
          ))}
        </ul>
      </Section>
    </div>
  );
}
