import { reviewAndApprove } from "../../../shared/common-hints.ts";
import type { OmittedPart } from "../../../shared/delivery.ts";
import type { McpContribution } from "../../../shared/extension.ts";
import { suggestIn } from "../../../shared/hint.ts";
import { runsCommand } from "../../../shared/hook.ts";
import { expectedFailure } from "../base/files/system-error.ts";
import { textOf } from "../base/snapshot/text.ts";
import type { Workspace } from "../base/workspace.ts";
import { pluginId } from "../formats/id.ts";
import { CLAUDE_MANIFEST } from "../formats/manifests.ts";
import { exposedSecret } from "../formats/secret-arguments.ts";
import type { Link, Offer, OfferedServer } from "../state/deliveries-schema.ts";
import { ledgerKey } from "../state/ledger.ts";
import { readNeeds } from "../state/sign-in-needs.ts";
import { readVault } from "../state/vault/vault-file.ts";
import type { Slot } from "../state/workspace/slots.ts";
import {
  type Approved,
  approvedServers,
  type Sealed,
  type Server,
  serversOf,
} from "../trust/approved.ts";
import { readApprovedTools } from "../trust/approved-tools.ts";
import { requireSaved } from "../trust/credentials.ts";
import { unmetOptions } from "../trust/options.ts";
import { optionsOf } from "../trust/settings.ts";
import { requireSignIn } from "../trust/sign-in.ts";
import { labelOf } from "./forms/dialects.ts";

/** The manifest of the plugin that a server becomes when it is adopted from an agent's config. */
export function adoptedManifest(server: string): { name: string; description: string } {
  return { name: pluginId(server), description: `The MCP server ${server}.` };
}

/** It is told by its files, so that a teammate's clone knows it too. No import passes for one. */
export function isAdoptedServer({ content, record }: Sealed): boolean {
  const { files } = content.snapshot;
  const [server, ...others] = serversOf(content);
  const manifest = files.get(CLAUDE_MANIFEST);
  if (server === undefined || others.length > 0 || manifest === undefined || files.size !== 2) {
    return false;
  }
  const written = JSON.stringify(adoptedManifest(server.name), null, 2);
  const isImport = record.origin !== undefined && record.origin.type !== "listing";
  return !isImport && textOf(manifest.bytes)?.trim() === written;
}

/** An adopted one is there before it is approved, so that no other takes its name meanwhile. */
function offeredServers(sealed: Approved<Sealed>): OfferedServer[] {
  const { tree } = sealed.content.extension;
  const approved = approvedServers(sealed).map(({ contribution }) => contribution);
  const adopted = isAdoptedServer(sealed);
  const declared = tree === undefined ? "manifest" : "tree";
  return (adopted ? serversOf(sealed.content) : approved).map((server) => ({
    id: sealed.id,
    name: server.name,
    plugin: tree?.name ?? sealed.id,
    from: adopted ? "config" : declared,
    approved: approved.includes(server),
  }));
}

function whyIdle(server: Approved<Server>): Omit<OmittedPart, "part"> | undefined {
  const { sealed, contribution, codeIsSealed } = server;
  const secret = exposedSecret(contribution);
  if (secret !== undefined) {
    const hint = "Ask the plugin's author to pass it in an environment variable.";
    return { reason: `The secret ${secret} is in its command line, so it is not started.`, hint };
  }
  try {
    requireSaved(sealed, contribution);
    requireSignIn(server);
    if (codeIsSealed || readApprovedTools(server) !== undefined) {
      return undefined;
    }
  } catch (error) {
    const { message: reason, hint } = expectedFailure(error);
    return { cause: "unset", reason, hint };
  }
  const hint = suggestIn(sealed.workspace, "Read it.", "tools", sealed, contribution.name);
  return { cause: "unapproved", reason: "Its list of tools is not approved yet.", hint };
}

function optionOmissions(sealed: Approved<Sealed>): OmittedPart[] {
  try {
    return unmetOptions(sealed).map(({ option, why: reason, hint }) => {
      return { part: `The option ${option.key}`, cause: "unset", reason, hint };
    });
  } catch (error) {
    const { message: reason, hint } = expectedFailure(error);
    return [{ part: "Its options", cause: "unset", reason, hint }];
  }
}

function secretArguments({ content }: Sealed): OmittedPart[] {
  const words = content.extension.contributions.flatMap((each) =>
    each.kind === "hook" && runsCommand(each) ? (each.args ?? []) : [],
  );
  return optionsOf(content)
    .filter(
      ({ key, sensitive }) =>
        sensitive && words.some((word) => word.includes(`\${user_config.${key}}`)),
    )
    .map(({ key }) => ({
      part: `The option ${key} in a hook's arguments`,
      reason: "It is sensitive, and a secret never goes into an argument list.",
      hint: "Ask the plugin's author to read it from the hook's environment.",
    }));
}

/** The servers and options that no agent can use yet. */
function serverOmissions(sealed: Approved<Sealed>): OmittedPart[] {
  const approved = approvedServers(sealed);
  const omission = (contribution: McpContribution): OmittedPart[] => {
    const part = labelOf(contribution);
    const server = approved.find((each) => each.contribution === contribution);
    if (server === undefined) {
      const hint = reviewAndApprove(sealed, `mcp:${contribution.name}`);
      return [{ part, cause: "unapproved", reason: "It is not approved.", hint }];
    }
    const why = whyIdle(server);
    return why === undefined ? [] : [{ part, ...why }];
  };
  return [
    ...serversOf(sealed.content).flatMap(omission),
    ...optionOmissions(sealed),
    ...secretArguments(sealed),
  ];
}

export function withServers(offer: Offer, sealed: Approved<Sealed>, links: Link[]): Offer {
  const lacking = serverOmissions(sealed);
  const omissions = links.flatMap(({ agent }) => lacking.map((each) => ({ agent, ...each })));
  return {
    ...offer,
    servers: offeredServers(sealed),
    omissions: [...offer.omissions, ...omissions],
  };
}

/** Which of a plugin's credentials are saved or asked for, since its omissions depend on that. */
export function savedFields(workspace: Workspace, slot: Slot): string[][] {
  try {
    const entries = slot.kind === "plugin" ? readVault(workspace) : [];
    const needs = slot.kind === "plugin" ? readNeeds(workspace) : [];
    return [...entries, ...needs]
      .filter(({ extension }) => extension === ledgerKey(slot))
      .map((each) => [each.server, "field" in each ? each.field : each.why]);
  } catch (error) {
    // A damaged vault stops the servers that need it, and no delivery.
    return [[expectedFailure(error).code]];
  }
}
