import type { AgentId, PackageComponent } from "../../../../shared/delivery.ts";
import type { CompositePlugin } from "../../../../shared/extension.ts";
import type { PackageLayout } from "../../agents/adapter.ts";
import { canonicalHash } from "../../base/snapshot/hash.ts";
import { createSnapshot, type Snapshot, type UnhashedFile } from "../../base/snapshot/snapshot.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import type { Forms, SkillForm } from "../forms/forms.ts";
import { inert } from "../forms/inert.ts";

function textFile(path: string, text: string): UnhashedFile {
  return { path, bytes: Buffer.from(text), executable: false };
}

export function jsonFile(path: string, value: object): UnhashedFile {
  return textFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

function skillFiles({ name, snapshot }: SkillForm): UnhashedFile[] {
  return [...snapshot.files.values()].map((file) => ({
    ...file,
    path: `skills/${name}/${file.path}`,
  }));
}

/** Relative to the agent's folder of packages. */
export function packageName({ name, family }: CompositePlugin, layout: PackageLayout): string {
  return layout.byFamily ? `${family}/${name}` : name;
}

/**
 * The manifest names no hook, server or path of the author's, and members stay below `skills/` and
 * `agents/`. So the agent finds nothing in the package to start.
 */
export function packageOf(
  sealed: Approved<Sealed>,
  { name, version, provenance, provenanceFile }: CompositePlugin,
  agent: AgentId,
  { manifest, fields, baseline }: PackageLayout,
  { skills, agents, omissions }: Pick<Forms, "skills" | "agents" | "omissions">,
  components: PackageComponent[],
): Snapshot {
  const { description, requires = [] } = sealed.content.extension;
  const parts = { components: components.map(({ id, hash }) => [id, hash]), requires };
  return createSnapshot([
    ...skills.flatMap(skillFiles),
    ...agents.map((each) => textFile(`agents/${each.name}${each.extension}`, each.text)),
    jsonFile(manifest, { name, version, description: inert(description), ...fields }),
    jsonFile(provenanceFile, {
      ...provenance,
      closure_hash: canonicalHash(parts),
      provider: agent,
      adapter_baseline: baseline,
      components,
      omissions,
    }),
  ]);
}
