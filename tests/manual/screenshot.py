"""Remake the README's picture of the demo card: python tests/manual/screenshot.py"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from cmreport.examples import example

PICTURE = Path(__file__).parents[2] / "site" / "assets" / "card.png"
WIDTH = 900
MARGIN = 24


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000}, device_scale_factor=1.5)
        page.set_content(example().to_html())
        first, last = (page.locator(part).bounding_box() for part in (".cmr-kicker", ".cmr-of-key-numbers"))
        top, bottom = first["y"] - MARGIN, last["y"] + last["height"] + MARGIN
        picture = page.screenshot(clip={"x": 0, "y": top, "width": WIDTH, "height": bottom - top})
    Image.open(io.BytesIO(picture)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(
        PICTURE, optimize=True
    )


if __name__ == "__main__":
    main()
