import type { HostedRepository } from "./repository.ts";

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  /** Text and bytes are sent as they are, and anything else as JSON. */
  body?: unknown;
}

export function failure(status: number, message: string): Answer {
  return { status, body: { message, documentation_url: "https://docs.github.com/rest" } };
}

export const NOT_FOUND = failure(404, "Not Found");

export function describe(repository: HostedRepository) {
  const { options } = repository;
  return {
    id: repository.id,
    full_name: repository.name,
    default_branch: repository.defaultBranch,
    private: options.private ?? false,
    archived: options.archived ?? false,
    fork: repository.parent !== undefined,
    description: options.description ?? null,
    license: options.license === undefined ? null : { spdx_id: options.license },
    stargazers_count: options.stars ?? 0,
    pushed_at: "2026-01-02T03:04:05Z",
    topics: [],
  };
}

export function commit(repository: HostedRepository, ref: string): Answer {
  const sha = repository.resolve(`${ref}^{commit}`);
  if (sha === undefined) {
    return repository.refs().length === 0
      ? failure(409, "Git Repository is empty.")
      : failure(422, `No commit found for SHA: ${ref}`);
  }
  const tree = { sha: repository.resolve(`${sha}^{tree}`) };
  return { status: 200, body: { sha, commit: { tree } } };
}

export function matchingRefs(repository: HostedRepository, prefix: string): Answer {
  const refs = repository.refs();
  return refs.length === 0
    ? failure(409, "Git Repository is empty.")
    : { status: 200, body: refs.filter(({ ref }) => ref.startsWith(`refs/${prefix}`)) };
}

export function compare(repository: HostedRepository, range: string): Answer {
  const [base, head] = range.split("...").map((ref) => repository.resolve(`${ref}^{commit}`));
  if (base === undefined || head === undefined) {
    return NOT_FOUND;
  }
  const counts = repository.git(["rev-list", "--left-right", "--count", `${base}...${head}`]);
  const [behind, ahead] = counts.toString().split("\t").map(Number);
  const statuses = ahead === 0 ? ["identical", "behind"] : ["ahead", "diverged"];
  return { status: 200, body: { status: statuses[behind === 0 ? 0 : 1] } };
}

export function tree(
  repository: HostedRepository,
  id: string,
  recursive: boolean,
  limit: number,
): Answer {
  const sha = repository.resolve(`${id}^{tree}`);
  if (sha === undefined) {
    return NOT_FOUND;
  }
  const entries = repository.list(sha, recursive);
  const body = { sha, truncated: entries.length > limit, tree: entries.slice(0, limit) };
  return { status: 200, body };
}

export function blob(sha: string, bytes: Buffer): Answer {
  const content = bytes.toString("base64").replace(/.{1,60}/g, "$&\n");
  return { status: 200, body: { sha, size: bytes.length, encoding: "base64", content } };
}

/** Matches each word against the name and the description, and passes over qualifiers. */
export function search(repositories: HostedRepository[], query: string): Answer {
  const words = query.toLowerCase().split(/\s+/);
  const operators = query.match(/\b(AND|OR|NOT)\b/g) ?? [];
  if (query.trim() === "" || query.length > 256 || operators.length > 5) {
    return failure(422, "Validation Failed");
  }
  const items = repositories
    .map(describe)
    .filter((item) => {
      const text = `${item.full_name} ${item.description ?? ""}`.toLowerCase();
      return words.every((word) => word.includes(":") || text.includes(word));
    })
    .sort((a, b) => b.stargazers_count - a.stargazers_count);
  const body = { total_count: items.length, incomplete_results: false, items: items.slice(0, 30) };
  return { status: 200, body };
}
