import assert from "node:assert/strict";
import { input, onPage, PHONE, paste, piece, plotText, press, sees } from "../harness.js";

const program = (lines, inputs) => `#${new URLSearchParams({ rules: lines.join("\n"), ...inputs })}`;

onPage("opens a program of the shelf, to change and to share", "", async (page) => {
  await sees(page, "#game", "Stone Game VII");
  await page.selectOption("#game", { label: "Stone Game VII" });
  await input(page, "a").fill("7, 90, 5, 1, 100, 10, 10, 2");
  await sees(page, "#answer", /The first player wins by.122/);
  assert.match(await page.title(), /^Stone Game VII: 7, 90/);
  for (const [lang, text] of Object.entries({
    go: "func ",
    javascript: "function ",
    java: "class Solution",
    cpp: "#include",
    rust: "fn lead",
    python: "def lead",
  })) {
    await page.selectOption("#lang", lang);
    await sees(page, "#code", text);
  }

  const text = await page.inputValue("#rules");
  await paste(page, text.replace("sum(a[i+1:j])", "a[i]").replace("sum(a[i:j-1])", "a[j-1]"));
  await input(page, "a").fill("1 5 2");
  await sees(page, "#answer", /The second player wins by.2/);
  await page.reload();
  await sees(page, "#answer", /The second player wins by.2/);
  await sees(page, "#game :checked", "Stone Game VII, changed");
  assert.equal(await input(page, "a").inputValue(), "1 5 2");
});

onPage("marks a mistake in a program, and in an input", "", async (page) => {
  await press(page, "#question", "Write a program");
  await sees(page, "#answer", "player wins");
  await page.fill("#rules", "given m");
  for (const line of ["state n", "move n -= k for k in 1..most_taken"]) {
    await page.keyboard.press("Enter");
    await page.keyboard.type(line);
  }
  await sees(page, "#mistake pre", "Line 3: ");
  assert.equal(await page.textContent(".editor mark"), "most_taken");
  await paste(page, "given m\nstate n\nmove n -= k for k in 1..m");
  await page.locator('[id="inputs.m"][aria-invalid="true"]').waitFor();
  await input(page, "m").fill("2 +");
  await sees(page, "#mistake pre", "2 +");
  await input(page, "m").fill("4");
  await piece(page, "Heap 12 wins").click();
  await sees(page, "#answer .move", /n.=.10/);
  assert.match(await plotText(page), /period 5/);
});

onPage(
  "plays a program by choosing moves",
  "#rules=predict-the-winner&in.a=1,5,233,7",
  async (page) => {
    await sees(page, "#status", /lick a move/);
    assert.equal(await page.locator(".choices button").count(), 2);
    await page.click("#hint");
    await page.click('.choices [aria-current="true"]');
    await sees(page, "#status", "Your move. The computer");
    await page.reload();
    await page.click("#hint");
    await page.click('.choices [aria-current="true"]');
    await sees(page, "#status", "You win!");
    await sees(page, "#totals", "You lead by 222");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
  },
  { viewport: PHONE },
);

onPage("tells a tie", "#rules=can-i-win&in.m=5&in.target=50", async (page) => {
  await sees(page, "#answer", "It is a tie");
  await sees(page, "#status", "It is a tie");
  await press(page, "#question", "Open its program");
  assert.match(await page.inputValue("#rules"), /^given m, target$/m);
});

onPage(
  "shows the formula and the automaton that were found",
  program(["state a, b", "move a -= 2, b += 1", "move b -= 2, a += 1"], { "in.a": 5, "in.b": 9 }),
  async (page) => {
    await sees(page, "#pattern", "Proved");
    await sees(page, "#formula", /loses exactly when .*a.*b/);
    await piece(page, "Heap 3 with 4 loses").click();
    await sees(page, "#answer", "The second player wins");
    assert.match(await plotText(page), /Proved/);

    await page.fill("#rules", "take (k,0), (0,k), (k,k), (k,k+1), (k+1,k)");
    await sees(page, "#automaton", "→");

    await page.fill("#rules", "state a, b; move a = a/2 if a > 0 && a <= b; move b -= k for k in 1..b/2");
    await sees(page, "#automaton", "_,1 →");
  },
);
