import assert from "node:assert/strict";
import { input, link, onPage, paste, press, sees } from "../harness.js";

const own = (page) => page.locator('#game optgroup[label="Your games"] option').allTextContents();
const MINE = "# Mine\nstate n\nmove n -= k for k in [1, 4]";

onPage("numbers the lines, and marks a slip in its place", "", async (page) => {
  await press(page, "#question", "Write a program");
  await sees(page, "#reference", /gain.*again.*score.*show.*require.*limit.*input.*function.*output/);
  const long = `# ${"a long comment ".repeat(20)}`;
  await paste(page, `${long}\ngiven a[]\nstate i = 0\nmove i += 1 gian a[i] if i < len(a)`);
  await sees(page, "#mistake", /Line 4: .*Did you mean gain\?/);
  assert.equal(await page.getAttribute(".line.wrong", "data-number"), "4");
  assert.equal(await page.textContent(".line.wrong mark"), "gian");
  // The copy wraps as the text does, so nothing in the field is hidden or out of line with it.
  assert.ok(await page.locator("#rules").evaluate((field) => field.scrollHeight <= field.clientHeight + 1));
  await press(page, "#mistake", "Go to it");
  await page.keyboard.type("gain");
  await input(page, "a").fill("1 5");
  await sees(page, "#answer", /second player wins by.4/);
});

onPage("leads from a mistake to its fix", "", async (page) => {
  for (const [rules, marked, fix] of [
    ["state a, b\nmove a -= 1 and b -= 1", "and", "a -= 1, b -= 1"],
    ["state a b\nmove a -= 1", "b", "state a, b"],
    ["state n\nmove n -= 1 iff n > 2", "iff", "Did you mean if?"],
    ["stat n\nmove n -= 1", "stat", "Did you mean state?"],
    ["state n\nmove n -= 1 if n =< 4", "=<", "Did you mean <=?"],
    ["state n\nmove n -= (1 + 2 if n > 3", "(", "Add the missing )"],
  ]) {
    await paste(page, rules);
    await sees(page, "#mistake .aside", fix);
    assert.equal(await page.textContent(".line.wrong mark"), marked);
  }
});

onPage("keeps the user's games, with their positions", "", async (page) => {
  await sees(page, "#game", "Stone Game VII");
  await paste(page, MINE);
  await input(page, "n").fill("77");
  await page.selectOption("#game", { label: "Stone Game VII" });
  await paste(page, `${await page.inputValue("#rules")}\n# a note`);
  await paste(page, `${await page.inputValue("#rules")}s`);
  await page.selectOption("#game", "kayles");
  await page.reload();
  await sees(page, "#game", "Stone Game VII, changed");
  assert.deepEqual(await own(page), ["Mine", "Stone Game VII, changed"]);

  await page.selectOption("#game", { label: "Mine" });
  assert.deepEqual([await page.inputValue("#rules"), await input(page, "n").inputValue()], [MINE, "77"]);
  await paste(page, "take 2,7");
  assert.deepEqual(await own(page), ["Mine", "Stone Game VII, changed", "take 2,7"]);
  await press(page, "#question", "Forget this game");
  assert.deepEqual(
    [await own(page), await page.inputValue("#rules")],
    [["Mine", "Stone Game VII, changed"], "take 2,7"],
  );
});

onPage("opens stored games of version 1, and leaves others alone", "", async (page) => {
  const items = {
    "lastone.game.1":
      '{"version":1,"rules":"# <b>Old</b>\\ngiven m\\nstate n\\nmove n -= m","heaps":"13","inputs":{"m":"2","n":"4"},"misere":true}',
    "lastone.game.2": '{"version":2,"rules":"take 5","heaps":"13","inputs":{},"misere":false}',
    "lastone.game.3": "{",
  };
  await page.evaluate((items) => Object.assign(localStorage, items), items);
  await page.reload();
  await sees(page, "#game", "Old");
  assert.deepEqual(await own(page), ["<b>Old</b>"]);
  await page.selectOption("#game", { label: "<b>Old</b>" });
  await sees(page, "#answer", "The first player wins");
  assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), items);
});

onPage("says so when the browser stores nothing", link({ rules: "take 1" }), async (page) => {
  await sees(page, "#game", "Kayles");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await paste(page, MINE);
  await sees(page, ".warning", "save its address");
  assert.deepEqual(await own(page), ["Mine"]);
});
