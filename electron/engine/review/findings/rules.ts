import type { Finding } from "../../../../shared/review.ts";
import { isPlainMedia, isRunnable } from "./executable.ts";
import {
  agentServers,
  dynamicShell,
  frontmatterHooks,
  mcpDependencies,
  nestedPlugin,
  permissionMode,
  preApprovedShell,
  preApprovedTools,
  unreadableSettings,
} from "./match-active.ts";
import { decodedAndRun } from "./match-decoded.ts";
import { distantText } from "./match-distant.ts";
import { bidiControls, invisibleMessages, otherHiddenCharacters } from "./match-hidden.ts";
import { hiddenNotes, hiddenOrders } from "./match-orders.ts";
import { otherRegistries, redirectedSources } from "./match-redirects.ts";
import { committedSecrets, outsideReferences, pipedDownloads, secretPaths } from "./match-text.ts";
import { certificatesOff, checksumsOff } from "./match-unchecked.ts";
import { unpinnedCommands, unpinnedServers } from "./match-unpinned.ts";
import type { Hit, Subject } from "./subject.ts";

export interface Rule extends Pick<Finding, "code" | "severity" | "title" | "reason"> {
  /** Whether it makes an agent execute or grant, and so is part of the `active-content` boundary. */
  active?: true;
  match: (subject: Subject) => Iterable<Hit>;
}

function wholeFile(applies: (subject: Subject) => boolean): Rule["match"] {
  return (subject: Subject): Hit[] => (applies(subject) ? [{}] : []);
}

/** Worst first, which is the order of a review. Scripts match on the codes, so only add to them. */
export const RULES: Rule[] = [
  {
    code: "invisible-text",
    severity: "high",
    title: "Invisible text",
    reason: "These characters can spell instructions that a model reads and you cannot see.",
    match: invisibleMessages,
  },
  {
    code: "bidi-control",
    severity: "high",
    title: "Reordered text",
    reason: "Direction controls show text in another order than the one that is read or run.",
    match: bidiControls,
  },
  {
    code: "out-of-sight",
    severity: "high",
    title: "Text pushed out of sight",
    reason: "It follows so much blank space that you would stop reading. A model reads on.",
    match: distantText,
  },
  {
    code: "hidden-order",
    severity: "high",
    title: "Hidden order to the agent",
    reason: "A rendered page does not show this text, but a model reads it.",
    match: hiddenOrders,
  },
  {
    code: "dynamic-shell",
    severity: "high",
    title: "Runs a command when loaded",
    reason: "Claude Code runs this before the model reads the file, even inside a code sample.",
    active: true,
    match: dynamicShell,
  },
  {
    code: "frontmatter-hooks",
    severity: "high",
    title: "Registers hooks",
    reason: "Once this is used, the agent runs these hooks on its own events without asking.",
    active: true,
    match: frontmatterHooks,
  },
  {
    code: "pre-approved-shell",
    severity: "high",
    title: "Pre-approves shell commands",
    reason: "While this is in use, the agent runs matching shell commands without asking you.",
    active: true,
    match: preApprovedShell,
  },
  {
    code: "permission-mode",
    severity: "high",
    title: "Changes the permission mode",
    reason: "The agent may skip the questions that it would otherwise ask you.",
    active: true,
    match: permissionMode,
  },
  {
    code: "frontmatter-mcp",
    severity: "high",
    title: "Brings its own MCP servers",
    reason: "The agent starts or connects to these servers itself, outside Plugseal.",
    active: true,
    match: agentServers,
  },
  {
    code: "nested-plugin",
    severity: "high",
    title: "Plugin inside a skill",
    reason:
      "An agent may load the folder as a plugin, with servers and hooks, and no install step.",
    active: true,
    match: nestedPlugin,
  },
  {
    code: "unreadable-frontmatter",
    severity: "high",
    title: "Settings that cannot be checked",
    reason: "An agent may find hooks or grants in this frontmatter that Plugseal cannot list.",
    active: true,
    match: unreadableSettings,
  },
  {
    code: "download-to-shell",
    severity: "high",
    title: "Download piped to a shell",
    reason: "It runs whatever the server sends at that moment, which no approval covers.",
    match: pipedDownloads,
  },
  {
    code: "decode-and-run",
    severity: "high",
    title: "Decodes and runs code",
    reason: "What runs is stored in a form that you cannot read in a review.",
    match: decodedAndRun,
  },
  {
    code: "source-redirect",
    severity: "high",
    title: "Changes where code comes from",
    reason: "Later installs or clones may fetch from this place, whatever name they ask for.",
    match: redirectedSources,
  },
  {
    code: "checksums-off",
    severity: "high",
    title: "Switches off package checks",
    reason: "Installs then accept code that fails its checksum or signature.",
    match: checksumsOff,
  },
  {
    code: "committed-secret",
    severity: "high",
    title: "Key or token in a file",
    reason: "It has either leaked, or makes your agent act in someone else's account.",
    match: committedSecrets,
  },
  {
    code: "unreadable-binary",
    severity: "high",
    title: "Code or data that cannot be read",
    reason: "The file is neither text nor plain media, so a review cannot show what it does.",
    match: wholeFile(
      ({ file, isText, isSandboxed }) => !isText && !isSandboxed && !isPlainMedia(file),
    ),
  },
  {
    code: "sandboxed-code",
    severity: "medium",
    title: "Compiled code, run in the sandbox",
    reason:
      "A review cannot show what it does. It reaches nothing, but your agent reads its answers.",
    match: wholeFile(({ isSandboxed }) => isSandboxed),
  },
  {
    code: "pre-approved-tools",
    severity: "medium",
    title: "Pre-approves tools",
    reason: "While this is in use, the agent uses these tools without asking you.",
    active: true,
    match: preApprovedTools,
  },
  {
    code: "mcp-dependency",
    severity: "medium",
    title: "Asks for MCP servers",
    reason: "Codex can install the servers that this file names, outside Plugseal.",
    active: true,
    match: mcpDependencies,
  },
  {
    code: "hidden-note",
    severity: "medium",
    title: "Comment that may be an order",
    reason: "A model reads comments and hidden markup, and may act on this one.",
    match: hiddenNotes,
  },
  {
    code: "other-registry",
    severity: "medium",
    title: "Installs from another registry",
    reason: "A package from this place may differ from the official one of the same name.",
    match: otherRegistries,
  },
  {
    code: "certificates-off",
    severity: "medium",
    title: "Switches off certificate checks",
    reason: "Whoever sits between you and the server can then replace what is downloaded.",
    match: certificatesOff,
  },
  {
    code: "secret-path",
    severity: "medium",
    title: "Names a store of secrets",
    reason: "This place holds keys or passwords, which an extension seldom needs to read.",
    match: secretPaths,
  },
  {
    code: "hidden-character",
    severity: "medium",
    title: "Hidden character",
    reason: "An invisible or control character makes the text differ from what you see.",
    match: otherHiddenCharacters,
  },
  {
    code: "unpinned-server",
    severity: "medium",
    title: "Server with no fixed version",
    reason: "Each start may fetch newer code than there was when you approved it.",
    match: unpinnedServers,
  },
  {
    code: "nested-skill",
    severity: "medium",
    title: "Second skill inside a skill",
    reason: "Some agents load it as a skill of its own, under another name.",
    match: wholeFile(({ role }) => role === "nested-skill"),
  },
  {
    code: "script",
    severity: "medium",
    title: "Script",
    reason: "If the agent runs it, it has your rights.",
    match: wholeFile(({ file, isText, prompt }) => isText && prompt === "" && isRunnable(file)),
  },
  {
    code: "unpinned-command",
    severity: "low",
    title: "Command with no fixed version",
    reason: "It may fetch and run code that was published after your review.",
    match: unpinnedCommands,
  },
  {
    code: "outside-reference",
    severity: "low",
    title: "Refers outside the package",
    reason: "What it points to is not part of this review, and can change at any time.",
    match: outsideReferences,
  },
];
