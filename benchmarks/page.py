"""The page in Chromium: how soon a search shows, and scrolling through very many files.

python benchmarks/page.py [FILES]

The files of the second part are hard links to the pictures of the first, dated over twenty years.
"""

import os
import random
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from data import DATA
from interfaces import serving
from playwright.sync_api import sync_playwright
from timing import empty_store

from lookalike import Collection

SEARCHES, JUMPS, TWENTY_YEARS = 30, 40, 20 * 365 * 24 * 3600

# The API is timed on another picture, since the server remembers which hits it has compared.
SEARCH = """async ([id, other]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const old = document.querySelector("main > div");
    performance.clearResourceTimings();
    const start = performance.now();
    location.hash = `like=${id}`;
    while (old.isConnected || !document.querySelector(".results:not(.unready) .card")) {
        await frame();
    }
    const cards = performance.now() - start;
    const seen = [...document.images].filter((x) => x.getBoundingClientRect().top < innerHeight);
    await Promise.all(seen.map((x) => x.decode()));
    const thumbnails = performance.now() - start;
    await new Promise((resolve) => setTimeout(resolve, 500));
    const {name} = performance.getEntriesByType("resource").find((x) => x.name.includes("/search"));
    const again = performance.now();
    await (await fetch(name.replace(id, other))).json();
    return [performance.now() - again, cards, thumbnails];
}"""

SCROLL = """async (share) => {
    const frame = () => new Promise(requestAnimationFrame);
    scrollTo(0, share * (document.documentElement.scrollHeight - 9 * innerHeight));
    const start = performance.now();
    do await frame(); while (document.querySelector(".pending"));
    const [filled, frames, cards] = [performance.now() - start, [], []];
    for (let step = 0; step < 20; step++) {
        const before = performance.now();
        scrollBy(0, 100);
        await frame();
        frames.push(performance.now() - before);
        cards.push(document.querySelectorAll(".card").length);
    }
    return [filled, frames, Math.max(...cards)];
}"""


@contextmanager
def page_of(folder):
    with serving(folder, "--no-update") as (client, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(
            str(client.base_url.copy_with(path="/", params={"token": Collection(folder).token}))
        )
        page.wait_for_selector(".card", timeout=120_000)
        yield page


def first_results(folder):
    collection = Collection(folder, skip=["writing"])
    collection.update()
    files = collection.pictures()
    ids = [file.id for file in random.Random(0).sample(files, 2 * SEARCHES)]
    with page_of(folder) as page:
        times = [page.evaluate(SEARCH, pair) for pair in zip(ids[::2], ids[1::2], strict=True)][1:]
    api, cards, thumbnails = map(median, zip(*times, strict=True))
    print(f"Among {len(files)} pictures the API answers in {api:.0f} ms. The page shows the cards")
    print(
        f"after {cards:.0f} ms ({cards / api:.2f}x), and all thumbnails in the window after", end=""
    )
    print(f" {thumbnails:.0f} ms ({thumbnails / api:.2f}x).")


def scrolling(source, folder, count):
    originals = sorted(source.rglob("*.jpg"))
    for number, original in enumerate(originals):
        (own := folder / str(number)).mkdir()
        shutil.copy(original, first := own / "0.jpg")
        os.utime(first, (moment := 10**9 + TWENTY_YEARS * number / len(originals), moment))
        for link in range(1, count // len(originals)):
            os.link(first, own / f"{link}.jpg")
    collection = Collection(folder, skip=["writing"])
    collection.update()
    with page_of(folder) as page:
        runs = [page.evaluate(SCROLL, jump / JUMPS) for jump in range(JUMPS + 1)]
    filled, frames, cards = zip(*runs, strict=True)
    frames = sorted(time for run in frames for time in run)
    print(
        f"Among {len(collection):,} files the document held at most {max(cards)} cards. A jump was"
    )
    print(
        f"filled after {median(filled):.0f} ms. A frame of scrolling took {median(frames):.0f} ms,",
        end="",
    )
    print(f" and 95% took under {frames[len(frames) * 95 // 100]:.0f} ms.")


with empty_store(), tempfile.TemporaryDirectory() as work:
    first_results(DATA / "things")
    scrolling(DATA / "things", Path(work), int(sys.argv[1]) if sys.argv[1:] else 100_000)
