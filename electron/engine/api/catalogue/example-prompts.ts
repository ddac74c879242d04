const HEADING = "## Example prompts";
const BULLET = "- ";

/** The list under a skill's "Example prompts" heading, one prompt a line. */
export function examplePrompts(instructions: string): string[] {
  const sections = instructions.split(/^(?=#)/m);
  const section = sections.find((text) => text.startsWith(`${HEADING}\n`)) ?? "";
  return section
    .split("\n")
    .filter((line) => line.startsWith(BULLET))
    .map((line) => line.slice(BULLET.length));
}
