import type { Repository, RepositorySearch } from "../../../../shared/discovery.ts";
import { Refusal } from "../../../../shared/failure.ts";
import type { Access } from "../source.ts";
import { createClient } from "./client.ts";
import { isRepositoryName } from "./names.ts";
import type { SearchItem, SearchReply } from "./replies/search-schema.ts";
import isSearch from "./replies/search-schema.ts?guard";

const MAX_QUERY_LENGTH = 256;
const PAGE_SIZE = 30;
/** What GitHub gives for a licence that it does not recognise. */
const UNKNOWN_LICENSE = "NOASSERTION";

function toRepository(item: SearchItem): Repository {
  const license = item.license?.spdx_id ?? undefined;
  const pushedAt = item.pushed_at ?? "";
  return {
    name: item.full_name,
    description: item.description ?? undefined,
    stars: item.stargazers_count ?? 0,
    pushedAt: Number.isNaN(Date.parse(pushedAt)) ? undefined : pushedAt,
    license: license === UNKNOWN_LICENSE ? undefined : license,
    archived: item.archived ?? false,
    fork: item.fork ?? false,
  };
}

/** The most starred repositories that match. GitHub's qualifiers, such as `topic:`, pass through. */
export async function searchRepositories(query: string, access: Access): Promise<RepositorySearch> {
  const words = query.trim();
  if (words === "" || words.length > MAX_QUERY_LENGTH) {
    throw new Refusal(
      "usage",
      `A search takes from 1 to ${MAX_QUERY_LENGTH} characters.`,
      "Give a few words, such as: claude skills",
    );
  }
  const parameters = new URLSearchParams({ q: words, sort: "stars", per_page: String(PAGE_SIZE) });
  const reply = await createClient(access).askIfPresent<SearchReply>(
    { path: `/search/repositories?${parameters}`, subject: "the search", guard: isSearch },
    [422],
  );
  if (reply === undefined) {
    throw new Refusal(
      "usage",
      "GitHub did not accept the search.",
      "Use at most five of AND, OR and NOT, and check qualifiers such as user: and topic:.",
    );
  }
  const items = reply.items.slice(0, PAGE_SIZE).filter((item) => isRepositoryName(item.full_name));
  return { total: reply.total_count, repositories: items.map(toRepository) };
}
