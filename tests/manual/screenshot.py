"""Remake the README's picture of the demo card: python tests/manual/screenshot.py"""

import io
import shutil
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from cmreport.examples import example

PICTURE = Path(__file__).parents[2] / "site" / "assets" / "card.png"
WIDTH, MARGIN, RULE = 880, 28, 2
GREY = "#dfe3e8"


def strips_of(page):
    """The card's opening, and as much again from its confusion matrix on."""
    title, tiles, matrix = (
        page.locator(part).bounding_box() for part in (".cmr-kicker", ".cmr-of-key-numbers", ".cmr-of-matrix")
    )
    height = tiles["y"] + tiles["height"] - title["y"] + 2 * MARGIN
    for start in (title, matrix):
        clip = {"x": 0, "y": start["y"] - MARGIN, "width": WIDTH, "height": height}
        yield Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True)))


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1000})
        page.set_content(example().to_html())
        left, right = strips_of(page)
    both = Image.new("RGB", (2 * WIDTH + RULE, left.height), GREY)
    both.paste(left, (0, 0))
    both.paste(right, (WIDTH + RULE, 0))
    ImageOps.expand(both, RULE, GREY).quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
