/** Uses the two keywords for which ajv's compiled code loads a helper. */
export const schema = {
  type: "object",
  properties: {
    title: { type: "string", maxLength: 3 },
    links: { type: "array", uniqueItems: true },
  },
};
