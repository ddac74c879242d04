import type { RepositorySearch, Scan } from "../../../shared/discovery.ts";
import type { RegistrySearch } from "../../../shared/new-server.ts";
import { scanSource } from "../formats/scan.ts";
import { openSource } from "../sources/open.ts";
import type { Access } from "../sources/source.ts";
import type { SourceChoice } from "./read-source.ts";

/** Lists what could be imported from a `<source>`. */
export async function scan(
  access: Access,
  text: string,
  { ref, strict = false, sourceId }: SourceChoice,
): Promise<Omit<Scan, "token">> {
  const source = await openSource(text, access, ref);
  return { origin: source.originOf(""), candidates: await scanSource(source, strict, sourceId) };
}

export async function search(access: Access, query: string): Promise<RepositorySearch> {
  return (await import("../sources/github/search.ts")).searchRepositories(query, access);
}

export async function searchServers(access: Access, query: string): Promise<RegistrySearch> {
  return (await import("../sources/mcp-registry/client.ts")).searchRegistry(access, query);
}
