// Electron loads this ahead of either contender. It runs the scripts in PROBE_SCRIPTS in the
// first page, one after another, prints each result as a line of JSON, and quits.
const { app } = require("electron");

/** @param {import("electron").WebContents} contents */
async function probe(contents) {
  for (const script of JSON.parse(process.env.PROBE_SCRIPTS ?? "[]")) {
    const result = await contents.mainFrame.executeJavaScript(script);
    console.log(JSON.stringify(result));
  }
}

app.once("web-contents-created", (_event, contents) => {
  contents.once("dom-ready", () => {
    probe(contents)
      .catch(console.error)
      .finally(() => app.quit());
  });
});
