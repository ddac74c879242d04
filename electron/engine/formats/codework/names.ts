/** A snapshot keeps what its module may import here, laid out as Node looks for it. */
export const DEPENDENCIES = "node_modules";

export const SDK = "@codeworksh/plugin";
