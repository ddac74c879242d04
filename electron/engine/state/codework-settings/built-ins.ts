/** CodeWork's own plugins, and whether each is on where its settings say nothing of it. */
export const BUILT_IN_DEFAULTS = {
  "codework.tool.bash": true,
  "codework.tool.read": true,
  "codework.tool.write": true,
  "codework.tool.edit": true,
  "codework.tool.grep": false,
  "codework.tool.find": false,
  "codework.tool.ls": false,
  "codework.prompt.default": true,
  "codework.prompt.instruction": true,
} as const;

export type BuiltInId = keyof typeof BUILT_IN_DEFAULTS;

export const BUILT_IN_IDS = Object.keys(BUILT_IN_DEFAULTS) as BuiltInId[];

export function isReservedId(id: string): boolean {
  return id.startsWith("codework.");
}
