import type { ModuleProgram } from "../../../../shared/program.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { personalWorkspace, type Workspace } from "../../base/workspace.ts";
import { BUILT_IN_DEFAULTS } from "../../state/codework-settings/built-ins.ts";
import type { DeclaredModule } from "../../state/codework-settings/declared.ts";
import { type Approved, mayRunProgram, nativeAccess, type Sealed } from "../../trust/approved.ts";
import type { Policy } from "../../trust/policy/policy.ts";
import type { Served } from "../served.ts";
import { builtInParts, declaredFor } from "./built-ins.ts";
import type { Registered } from "./wire.ts";

export interface Member {
  sealed: Approved<Sealed>;
  program: ModuleProgram;
  /** Absent for one that was imported, and that no settings name. */
  declared?: DeclaredModule;
}

/** What a caller's set is to be, as things stand. Nothing has run. */
export interface Plan {
  /** In entry order. Those that no settings name come last. */
  members: Member[];
  builtIn: Registered;
}

export function moduleOf({ content }: Sealed): ModuleProgram | undefined {
  const { program } = content.extension;
  return program?.type === "module" ? program : undefined;
}

/** Equal for the same bytes, options, switches and access. */
export function memberKey({ sealed, program, declared }: Member): string {
  return JSON.stringify([
    sealed.id,
    sealed.folder,
    program,
    declared?.switches,
    nativeAccess(sealed),
  ]);
}

export function planKey({ members, builtIn }: Plan): string {
  return JSON.stringify([members.map(memberKey), builtIn]);
}

async function ifApproved(served: Served, known: Sealed): Promise<Member | undefined> {
  try {
    const sealed = await served.require(known);
    const program = moduleOf(sealed);
    return program && mayRunProgram(sealed) ? { sealed, program } : undefined;
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

async function inEntryOrder(approved: Member[], entries: DeclaredModule[]): Promise<Member[]> {
  const { isSwitchedOff } = await import("../../state/codework-settings/declared.ts");
  const others = new Map(approved.map((member) => [member.sealed.id.toLowerCase(), member]));
  const ordered: Member[] = [];
  for (const declared of entries) {
    const member = others.get(declared.id.toLowerCase());
    others.delete(declared.id.toLowerCase());
    if (member !== undefined && !isSwitchedOff(declared)) {
      ordered.push({ ...member, declared });
    }
  }
  return [...ordered, ...others.values()];
}

/**
 * Checks each module's approval now. Undefined unless the user has approved one or has settings of
 * their own: settings that arrive with a clone must not hand an agent the built-in tools.
 */
export async function planSet(
  caller: Workspace,
  served: Served,
  policy: Policy,
): Promise<Plan | undefined> {
  const known = (await served.all()).filter(moduleOf);
  const checked = await Promise.all(known.map((sealed) => ifApproved(served, sealed)));
  const approved = checked.filter((member) => member !== undefined);
  if (approved.length === 0 && (await declaredFor(personalWorkspace())) === undefined) {
    return undefined;
  }
  const declared = await declaredFor(caller);
  return {
    members: await inEntryOrder(approved, declared?.modules ?? []),
    builtIn: builtInParts(declared?.builtIns ?? BUILT_IN_DEFAULTS, caller, policy),
  };
}
