// Adds a team's coding rules to the prompt.
import { Plugin, Section } from "@codeworksh/plugin";

interface Options {
  width?: number;
}

export default Plugin.define({
  id: "example.prompt.house-style",
  kind: "prompt",
  setup(ctx, { width = 100 }: Options) {
    const { sections } = ctx.plugin.prompt;
    sections.append(Section.Rules, `Keep lines within ${width} characters.`);
    sections.append(Section.Rules, "Say why in comments, and let the code say what.");
  },
});
