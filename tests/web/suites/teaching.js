import assert from "node:assert/strict";
import { isFirefox, link, onPage, PHONE, press, sees, until, visit } from "../harness.js";

onPage(
  "leads with a plain sentence, and keeps the theory behind it",
  "#rules=coins-in-a-line&heaps=10",
  async (page) => {
    await sees(page, "#pattern .lead", /ultiples of 3 lose: answer 1 with 2, and 2 with 1/);
    await sees(page, "#answer .why", /ultiples of 3 lose/);
    await sees(page, ".tick", "Last stone loses (misère)");
    const shown = (card) => page.innerText(card);
    for (const card of ["#answer", "#pattern"]) assert.doesNotMatch(await shown(card), /Grundy|xor|preperiod/);
    await page.click("#pattern summary");
    assert.match(await shown("#pattern"), /What is a Grundy value\?.*What is xor\?.*preperiod\?/s);
  },
);

const cells = async (page, kind = "") => (await page.locator(`.cells g${kind} text`).allTextContents()).join(" ");

async function finish(page, method) {
  await press(page, ".methods", method);
  await press(page, "#lesson", "To the end");
}

onPage("steps through the four methods", "#rules=coins-in-a-line", async (page) => {
  await sees(page, "#step", "Does 5 win?");
  await press(page, "#lesson", "Next step");
  await sees(page, "#step", "From 5, take 1. Does 4 win?");
  assert.equal(await page.locator(".tree g:not(.ahead)").count(), 2);

  await finish(page, "Recursion");
  await sees(page, "#step", /5 wins: take 2 and leave 3.*16 calls without a memo, and 9 with one/);
  assert.equal(await page.locator(".tree g").count(), 16);
  assert.doesNotMatch(await page.textContent("#lesson-code"), /cache/);
  await finish(page, "memo");
  await sees(page, "#lesson-code", "@cache");
  assert.deepEqual([await page.locator(".tree g").count(), await page.locator(".tree .recalled").count()], [9, 3]);

  await press(page, ".methods", "Table");
  await press(page, "#lesson", "Next step");
  assert.equal(await cells(page), "L W ? ? ? ?");
  await finish(page, "Window");
  assert.deepEqual([await cells(page), await cells(page, ".read")], ["· · · L W W", "L W"]);
  await finish(page, "Pattern");
  await sees(page, "#step", "repeat every 3 heaps, and the multiples of 3 lose");
  await sees(page, "#lesson-code", "n % 3 != 0");
  assert.equal(await page.locator(".cells .window").count(), 2);

  await page.check("#misere");
  await sees(page, "#step", "Step 1 of");
  await finish(page, "Pattern");
  await sees(page, "#step", "dividing it by 3 leaves 1");
});

onPage("teaches Nim Game as a program", "#rules=state+n;+move+n+-%3D+k+for+k+in+1..3&in.n=10^20", async (page) => {
  await sees(page, "#step", "Does n = 6 win?");
  await page.selectOption("#lesson-start", { label: "4" });
  await sees(page, "#step", "Does n = 4 win?");
  await finish(page, "Pattern");
  await sees(page, "#step", "the multiples of 4 lose");
});

onPage("fills the tables of Coins in a Line II and III", "#rules=coins-in-a-line-ii&in.a=1,2,4", async (page) => {
  await sees(page, "#step", "What is i = 0 worth?");
  await finish(page, "Table");
  await sees(page, "#step", "i = 0 is worth -1: that is max(1 − 6, 3 − 4)");
  assert.deepEqual([await cells(page), await page.locator(".arrow").count()], ["0 4 6 -1", 2]);

  await visit(page, "#rules=coins-in-a-line-iii&in.a=1,20,4");
  await sees(page, "#step", "Step 1 of 10");
  await press(page, "#lesson", "To the end");
  assert.deepEqual([await cells(page, ".read"), await cells(page, ".filled")], ["16 19", "-15"]);
  await sees(page, "#lesson-code .running", "leads[i][j] = max(");
});

onPage("teaches a program on two numbers", "", async (page) => {
  await visit(page, link({ rules: "state a, b; move a -= 1; move b -= 1; move a -= 1, b -= 1", "in.a": 2, "in.b": 2 }));
  await sees(page, "#step", "Does (a = 2, b = 2) win?");
  await finish(page, "memo");
  await sees(page, "#lesson-code", "@cache");
  await finish(page, "Table");
  assert.deepEqual([await cells(page), await page.locator(".arrow").count()], ["L W L W W W L W L", 3]);
});

onPage("has code beside the steps of a game that no table can be written for", "#rules=cow-digits", async (page) => {
  await sees(page, "#step", "Start with");
  await finish(page, "Table");
  await sees(page, "#lesson-code", "In outline");
  await sees(page, "#lesson-code .running", "any(not wins[move.after]");
});

onPage("says why play in circles has no lesson", "#rules=state+n;+move+n+%3D+1+-+n%252&in.n=3", async (page) => {
  await sees(page, "#lesson", "a recursion would never end");
});

onPage(
  "keeps the current call in view on a phone",
  "#rules=coins-in-a-line-iii&in.a=3,9,1,2,5",
  async (page) => {
    await sees(page, "#step", "Start with");
    const isInView = () => {
      const [call, frame] = [".tree .current", ".picture"].map((it) =>
        document.querySelector(it).getBoundingClientRect(),
      );
      return (
        call.left >= frame.left && call.right <= frame.right && call.top >= frame.top && call.bottom <= frame.bottom
      );
    };
    const next = page.locator("#lesson .primary");
    for (let step = 0; step < 60; step++) {
      await next.dispatchEvent("click");
      assert.ok(await page.evaluate(isInView), `step ${step}`);
    }
    assert.match(await page.getAttribute(".picture", "data-more"), /left/);
    assert.ok(
      await page
        .locator("#lesson :is(p, pre), html")
        .evaluateAll((parts) => parts.every((part) => part.scrollWidth <= part.clientWidth)),
    );
  },
  { viewport: PHONE },
);

onPage("follows the system's dark theme", "", async (page) => {
  const isDark = () => Number(/\d+/.exec(getComputedStyle(document.querySelector(".card")).backgroundColor)) < 64;
  await sees(page, "#plot", "Save as SVG");
  if (!isFirefox) {
    assert.equal(await page.evaluate(isDark), false);
    await page.emulateMedia({ colorScheme: "dark" });
  }
  await until(page, isDark);
  assert.match(await page.locator("#plot img").evaluate((image) => getComputedStyle(image).filter), /invert/);
});
