import assert from "node:assert/strict";
import { onPage, press, sees } from "../harness.js";

/** The last heap of the pattern's report, or of the work towards the next one. */
const reach = () => {
  const part = document.querySelector("#pattern .working") ?? document.querySelector("#pattern .lead");
  return Number(/(?:Working… |up to heap )([\d,]+)/.exec(part.textContent)?.[1].replaceAll(",", "") ?? 0);
};

onPage(
  "goes further when it tries for longer",
  "#rules=grundy",
  async (page) => {
    for (const rules of ["grundy", "take squares", "take primes"]) {
      await page.fill("#rules", rules);
      await sees(page, "#pattern .lead", /up to heap \d+/);
      const first = await page.evaluate(reach);
      await press(page, "#pattern", "Try for longer");
      let further = 0;
      while (further <= first) {
        const isDone = (await page.getAttribute("#pattern", "aria-busy")) === "false";
        further = await page.evaluate(reach);
        assert.ok(further > first || !isDone, `${rules}: ${further} is not past ${first}`);
        await page.waitForTimeout(100);
      }
    }
  },
  { on: "site" },
);

onPage(
  "never asks for less when it tries for longer, and keeps the earlier result at Stop",
  "#rules=grundy&misere=1",
  async (page, host) => {
    await sees(page, "#pattern", "Try for longer");
    const earlier = await page.textContent("#pattern .lead");
    host.hold("explain");
    await press(page, "#pattern", "Try for longer");
    await press(page, "#pattern", "Stop");
    await sees(page, "#pattern", "Try for longer");
    assert.equal(await page.textContent("#pattern .lead"), earlier);
    const tries = host.asked.filter(({ route }) => route === "explain").map(({ to, timeout }) => [to, timeout]);
    assert.deepEqual(tries, [
      ["10^5", 3],
      ["10^6", 30],
    ]);
  },
  { on: "server" },
);

onPage(
  "stops a first try, and tries it again",
  "",
  async (page, host) => {
    await press(page, "#pattern", "Stop");
    await sees(page, "#pattern", "Stopped");
    host.release();
    await press(page, "#pattern", "Try again");
    await sees(page, "#pattern", "Proved");
  },
  { on: "server", holding: ["explain"] },
);
