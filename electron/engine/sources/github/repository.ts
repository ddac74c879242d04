import { Refusal } from "../../../../shared/failure.ts";
import type { Client } from "./client.ts";
import { isRefName, isRepositoryName } from "./names.ts";
import { malformedReply } from "./refusals.ts";
import type { RepositoryReply } from "./replies/repository-schema.ts";
import isRepository from "./replies/repository-schema.ts?guard";

/** A repository as GitHub knows it now, and the way to ask about it. */
export interface Remote {
  client: Client;
  id: number;
  /** Its present name, which differs from the one asked for after a rename. */
  name: string;
  defaultBranch: string;
  archived: boolean;
  isPrivate: boolean;
}

export async function findRepository(client: Client, name: string): Promise<Remote> {
  if (!isRepositoryName(name)) {
    throw new Refusal(
      "invalid-source",
      `${JSON.stringify(name)} is not the name of a GitHub repository.`,
      "Write it as owner/name.",
    );
  }
  const reply = await client.ask<RepositoryReply>({
    path: `/repos/${name}`,
    subject: name,
    guard: isRepository,
  });
  // Both become part of later requests.
  if (!isRepositoryName(reply.full_name) || !isRefName(reply.default_branch)) {
    throw malformedReply(name);
  }
  return {
    client,
    id: reply.id,
    name: reply.full_name,
    defaultBranch: reply.default_branch,
    archived: reply.archived ?? false,
    isPrivate: reply.private ?? false,
  };
}
