import assert from "node:assert/strict";
import { link, onPage, press, sees, visit } from "../harness.js";

const COINS_SLIDE = "state a[]; move a[i] -= 1, a[j] += 1 for i in indices(a) for j in 0..i-1";

onPage("answers a long list by a proved law", "", async (page) => {
  const values = (factor) => Array.from({ length: 60 }, (_, at) => ((at * factor) % 97) + 1);
  const [a, b] = [values(31), values(57)];
  const order = a.map((_, at) => at).sort((one, other) => a[other] + b[other] - a[one] - b[one]);
  const lead = order.reduce((sum, at, turn) => sum + (turn % 2 ? -b[at] : a[at]), 0);
  await visit(page, link({ rules: "stone-game-vi", "in.a": a.join(" "), "in.b": b.join(" ") }));
  await sees(
    page,
    "#answer .verdict",
    new RegExp(`${lead > 0 ? "first" : "second"} player wins by.${Math.abs(lead)}$`),
  );
  await sees(page, "#answer", "largest a[i]+b[i]");
  assert.equal(await page.locator("#answer .badge").count(), 0);
});

onPage(
  "shows an observed law only on request, and with its label",
  link({ rules: COINS_SLIDE, "in.a": "7 900 31 8 555 64" }),
  async (page) => {
    await sees(page, "#answer", "Undecided");
    await press(page, "#answer", "Allow a conjecture");
    // On a busy machine the first try may be too short.
    await sees(page, "#answer", /A conjecture|No conjecture/);
    if ((await page.locator("#answer .badge").count()) === 0) await press(page, "#answer", "Try for longer");
    await sees(page, "#answer", /not proved.*seems to win.*Each coin is a Nim heap.*may be wrong/);
    assert.ok(await page.isChecked("#conjecture"));
    // Where there is a proof, that is the answer.
    await visit(page, link({ rules: COINS_SLIDE, "in.a": "0 1 1", conjecture: 1 }));
    await sees(page, "#answer .verdict", "The first player wins");
    assert.equal(await page.locator("#answer .badge").count(), 0);
  },
);
