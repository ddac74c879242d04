import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { toFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { switchOf } from "../../state/codework-settings/declared.ts";
import { ledgerPath } from "../../state/ledger.ts";
import { approvedProgram } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import { GuestChannel, type Relay } from "../programs/guest-channel.ts";
import { programFailure } from "../programs/result.ts";
import type { Served } from "../served.ts";
import { confinementOfSet } from "./confinement.ts";
import { type Member, memberKey, type Plan } from "./plan.ts";
import type { Identity, ModuleRequest, Registered, SealedFiles, Surroundings } from "./wire.ts";

const OPEN_TIMEOUT_MS = 30_000;
/** Well short of a call's time, because every other plugin waits for it. */
const STEP_TIMEOUT_MS = 10_000;
const NODE_OPTIONS = [
  "--experimental-vm-modules",
  "--disable-warning=ExperimentalWarning",
  // It catches a runaway plugin, and is no defence against one that means harm.
  "--max-old-space-size=512",
];
const FOLDERS = ["home", "bin", "cache", "data", "log"];

interface Starter {
  caller: Workspace;
  served: Served;
  policy: Policy;
  signal: AbortSignal;
  /** Why a member is left out, by `memberKey`. Starting adds to it. */
  faults: Map<string, Refusal>;
  relayFor(member: Member): Relay;
  log(source: string, line: string): void;
}

export interface RunningSet {
  /** Absent where there was no module to load. */
  channel?: GuestChannel;
  registered: Registered;
  /** Of those that were set up, by the extension's id. */
  identities: Map<string, Identity>;
}

/** A failure that is one member's doing, so that the others can go on without it. */
class MemberFault extends Refusal {
  readonly member: Member;

  constructor(member: Member, cause: unknown) {
    const { code, message, hint } = toFailure(cause);
    super(code, `${member.sealed.id} is left out. ${message}`, hint);
    this.member = member;
  }
}

function blaming<Value>(member: Member, work: Promise<Value>): Promise<Value> {
  return work.catch((error: unknown) => {
    throw new MemberFault(member, error);
  });
}

function foldersOf(caller: Workspace): [name: string, path: string][] {
  return FOLDERS.map((name) => [name, join(dirname(ledgerPath(caller)), "modules", name)]);
}

function surroundingsOf(caller: Workspace): Surroundings {
  const paths = foldersOf(caller);
  return { sessionId: randomUUID(), directory: caller.root, paths: Object.fromEntries(paths) };
}

/** What was read earlier is not enough to start code from: both copies are hashed again. */
async function sealedFiles({ sealed: known }: Member, served: Served): Promise<SealedFiles> {
  const { folder, content } = approvedProgram(await served.named(refKey(known))).sealed;
  if (folder !== known.folder) {
    throw new Refusal("source-changed", "It changed as it was starting.", "Try again.");
  }
  const hashes = [...content.snapshot.files.values()].map(({ path, sha256 }) => [path, sha256]);
  return { folder, hashes: Object.fromEntries(hashes) };
}

function step<Result>(
  channel: GuestChannel,
  request: ModuleRequest,
  relay?: Relay,
): Promise<Result> {
  const timeoutMs = request.method === "open" ? OPEN_TIMEOUT_MS : STEP_TIMEOUT_MS;
  return channel.request<Result>(request, { timeoutMs, relay });
}

/** One at a time, so that a module that hangs or exits is known by name. Gives those that are on. */
async function importAll(
  channel: GuestChannel,
  members: Member[],
  served: Served,
): Promise<Map<Member, Identity>> {
  const on = new Map<Member, Identity>();
  const owners = new Map<string, string>();
  for (const member of members) {
    const { sealed, program, declared } = member;
    const files = await blaming(member, sealedFiles(member, served));
    const request = { method: "import", owner: sealed.id, files, entry: program.entry } as const;
    const identity = await blaming(member, step<Identity>(channel, request));
    const isOn = (declared && switchOf(declared, identity.id)) ?? !identity.optIn;
    if (isOn && owners.has(identity.id)) {
      const message = `Its id, ${identity.id}, is already that of ${owners.get(identity.id)}.`;
      throw new MemberFault(member, programFailure(message));
    }
    if (isOn) {
      owners.set(identity.id, sealed.id);
      on.set(member, identity);
    }
  }
  return on;
}

async function setUp(
  channel: GuestChannel,
  { members, builtIn }: Plan,
  starter: Starter,
): Promise<RunningSet> {
  await step(channel, { method: "open", surroundings: surroundingsOf(starter.caller), builtIn });
  const on = [...(await importAll(channel, members, starter.served))];
  const inOrder = ["tool", "prompt"].flatMap((kind) => on.filter(([, each]) => each.kind === kind));
  for (const [member, { id }] of inOrder) {
    const { sealed, program } = member;
    const options = program.optionsById[id] ?? program.options;
    const request = { method: "setup", owner: sealed.id, options } as const;
    await blaming(member, step(channel, request, starter.relayFor(member)));
    // Asked after each, so that one that registers more than may cross is known by name too.
    await blaming(member, step(channel, { method: "list" }));
  }
  return {
    channel,
    registered: await step<Registered>(channel, { method: "list" }),
    identities: new Map(on.map(([{ sealed }, identity]) => [sealed.id, identity])),
  };
}

/** After a member's fault it starts afresh, so that nothing is left of what that member did. */
export async function startSet(plan: Plan, starter: Starter): Promise<RunningSet> {
  const { caller, signal, faults, log } = starter;
  const members = plan.members.filter((member) => !faults.has(memberKey(member)));
  if (members.length === 0) {
    return { registered: plan.builtIn, identities: new Map() };
  }
  const data = foldersOf(caller).map(([, folder]) => folder);
  for (const folder of data) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  const channel = new GuestChannel({
    bundle: "modules",
    nodeOptions: NODE_OPTIONS,
    cwd: caller.root,
    ...confinementOfSet(members, starter, data),
    signal,
    log: (line) => log("modules", line),
  });
  try {
    return await setUp(channel, { ...plan, members }, starter);
  } catch (error) {
    await channel.stop();
    if (signal.aborted) {
      throw new Refusal("cancelled", "The plugins were stopped as they started.", "Try again.");
    }
    if (!(error instanceof MemberFault)) {
      throw error;
    }
    faults.set(memberKey(error.member), error);
    log("plugseal", `${error.message} ${hintText(error.hint)}`);
    return startSet(plan, starter);
  }
}
