/** Whether a format can declare aliases: tools that call a built-in one, and so have no boundary. */
export function canDeclareAliases(format: string | undefined): boolean {
  return format === "codeagent";
}
