// Electron loads this ahead of the app. It imports the folder in PROBE_SOURCE as the page would,
// prints the longest time in milliseconds for which main did not answer a timer, and quits.
const { setTimeout: sleep } = require("node:timers/promises");
const { app, dialog } = require("electron");

const START_UP_MS = 2000;

const IMPORT = `(async () => {
  const { value } = await plugseal.call("chooseImport", { mode: "folder" });
  await plugseal.call("importPreviews", { previews: [{ token: value.preview.token }] });
})()`;

/** @param {import("electron").WebContents} contents */
async function probe(contents) {
  const filePaths = [String(process.env.PROBE_SOURCE)];
  dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
  await sleep(START_UP_MS);
  let longest = 0;
  let last = performance.now();
  setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 1);
  await contents.mainFrame.executeJavaScript(IMPORT);
  // The new list is sent after the answer.
  await sleep(500);
  console.log(longest);
}

app.once("web-contents-created", (_event, contents) => {
  contents.once("dom-ready", () => {
    probe(contents)
      .catch(console.error)
      .finally(() => app.quit());
  });
});
