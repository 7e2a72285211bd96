// Uses the web page in headless Chromium, as a person would.
// Usage: node browse.js ENDPOINT CHROMIUM..., where the server has the site of browser_test.go.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { chromium } from "playwright-core";

const [endpoint, ...programs] = process.argv.slice(2);
const home = new URL("./", endpoint).href;
const browser = await launch([...programs, ...programs]);
const complaints = [];

// Chromium can crash as it starts, before it has seen a page. Only that is tried again.
async function launch([executablePath, ...others]) {
  try {
    return await chromium.launch({ executablePath });
  } catch (error) {
    if (others.length === 0) throw error;
    console.error(error.message);
    return launch(others);
  }
}

async function open(options) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  await context.route((url) => !url.href.startsWith(home), (route) => {
    complaints.push(`it asked for ${route.request().url()}`);
    return route.abort();
  });
  const page = await context.newPage();
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(`a script ran: ${dialog.message()}`) && dialog.dismiss());
  await page.goto(home);
  return page;
}

async function copied(page, within) {
  const button = within.getByRole("button");
  await button.click();
  await button.filter({ hasText: "Copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

// Set-up, which a keyboard can choose among.
let page = await open({ viewport: { width: 1400, height: 900 } });
assert.match(await page.getByRole("banner").innerText(), /Kiln[^]*docs\/glaze\s+[0-9a-f]{7}/);
await page.getByRole("link", { name: "Connect an agent" }).click();
await page.waitForURL(endpoint);
const { clients } = await (await fetch(endpoint)).json();
await page.getByRole("radio", { name: "Claude Code" }).focus();
for (const id of ["claude-code", "codex", "cursor", "vscode", "gemini"]) {
  assert.equal(await copied(page, page.locator(".client:visible")), clients[id].configuration);
  await page.getByRole("radio", { checked: true }).press("ArrowRight");
}

// Search and open a page, by keyboard alone.
await page.keyboard.press("/");
await page.keyboard.type("celadon recipe");
await page.locator(".live mark", { hasText: "recipe" }).waitFor();
await page.keyboard.press("ArrowDown");
await page.keyboard.press("Enter");
await page.waitForURL(`${home}guide/glazes#celadon`);
assert.equal(await page.locator(":target").innerText(), "Celadon");
assert.equal(await page.locator(".menu [aria-current]").innerText(), "Glazes");

await page.getByRole("link", { name: "As an agent gets it" }).click();
await page.waitForURL(/view=agent/, { waitUntil: "load" });
const markdown = await copied(page, page.getByRole("main"));
const served = await fetch(`${home}guide/glazes.md`);
assert.equal(createHash("sha256").update(markdown).digest("hex"), served.headers.get("Docent-Page-Sha256"));

// Nothing of a page runs: not in it, its menu entry, its search hit or its agent's view.
for (const path of ["hostile?view=agent", "hostile"]) {
  await page.goto(home + path);
  await page.getByRole("searchbox").fill("trap");
  await page.locator(".live a", { hasText: "<img" }).waitFor();
  assert.equal(await page.locator("body :is(script, img, svg, iframe, object, style, [onmouseover], [href^='javascript' i])").count(), 0);
  await page.keyboard.press("Escape");
  assert.ok(await page.locator(".live").isHidden());
}
await page.getByRole("main").getByText("Hover here").hover();
await page.getByRole("main").getByText("Click here").click();
assert.deepEqual(complaints, []);

// The policy would stop what the sanitiser missed.
await page.route(`${home}hostile`, async (route) => {
  const response = await route.fetch();
  await route.fulfill({ response, body: (await response.text()).replace("</main>", "<script>alert(1)</script>") });
});
await page.reload();
assert.match(complaints.splice(0).join(), /^Executing inline script violates|^Refused to execute inline script/);

// A phone, in the dark.
page = await open({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: "dark" });
const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= 360);
assert.ok(await fits());
assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d?, \d\d?, \d\d?\)$/);
assert.ok(await page.locator(".menu").isHidden());
await page.getByRole("button", { name: "Menu" }).tap();
await page.locator(".menu").getByRole("link", { name: "Glazes" }).tap();
await page.waitForURL(`${home}guide/glazes`);
assert.ok(await fits());

// Without the script.
page = await open({ javaScriptEnabled: false });
await page.getByRole("searchbox").fill("celadon");
await page.keyboard.press("Enter");
await page.locator("main .results a").first().click();
await page.waitForURL(`${home}guide/glazes#celadon`);

assert.deepEqual(complaints, []);
await browser.close();
console.log("browsed");
