// Headless Chromium for the tests. Each line of stdin is an action, as JSON: [name, ...arguments].
// Each line of stdout is what the page shows once it has settled.

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
page.setDefaultTimeout(100_000);

const requests = [];
const faults = [];
page.on("request", (request) => requests.push(request.url()));
page.on("pageerror", (error) => faults.push(error.message));
// What the page's policy blocks never becomes a request, but an attempt is still a fault.
await page.addInitScript(() =>
  addEventListener("securitypolicyviolation", (event) => reportError(Error(event.blockedURI))),
);

const actions = {
  async visit(url) {
    requests.length = 0;
    await page.goto(url);
  },
  type: (text) => page.getByRole("textbox").pressSequentially(text),
  // Several texts follow one another without waiting for their translations.
  paste: (...texts) =>
    page.getByRole("textbox").evaluate((source, texts) => {
      for (source.value of texts) source.dispatchEvent(new Event("input"));
    }, texts),
  async choose(path) {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open another model" }).click();
    await (await chooser).setFiles(path);
  },
  async copy() {
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    return { clipboard: await page.evaluate(() => navigator.clipboard.readText()) };
  },
  show: (lines) =>
    page.evaluate(async (lines) => (await import("./view.js")).showTranslation(lines), lines),
  resize: (width, height) => page.setViewportSize({ width, height }),
};

function readPage() {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
  return {
    translation: texts("#translation")[0],
    marked: texts("#translation mark"),
    languages: texts("h2"),
    timing: texts("#timing")[0],
    cut: texts("#cut")[0],
    error: texts("#error")[0],
    facts: texts("#facts")[0],
    tags: [...document.querySelectorAll("body *")].map((element) => element.localName),
    overflows: document.documentElement.scrollWidth > innerWidth,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  const { clipboard } = (await actions[name](...values)) ?? {};
  await page.locator("#translation[aria-busy=false]").waitFor();
  console.log(JSON.stringify({ ...(await page.evaluate(readPage)), clipboard, requests, faults }));
}
await browser.close();
