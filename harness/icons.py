"""Draws the home screen's icons from `web/icon.svg`. Run `python -m harness.icons` after changing that."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from harness import programs
from harness.browser import QUIET

WEB = Path(__file__).parents[1] / "src" / "terrasweep" / "web"
DOTS = 16
FILLED_SIDE = 384
"""A phone may cut a filled icon down to a circle of four fifths of its side, which must hold the globe."""


def main():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=programs.chromium(), args=QUIET).new_page()
        page.set_viewport_size({"width": DOTS, "height": DOTS})
        page.goto((WEB / "icon.svg").as_uri())
        dots = Image.open(io.BytesIO(page.screenshot(omit_background=True)))
    for side in (192, 512):
        dots.resize((side, side), Image.Resampling.NEAREST).save(WEB / "app" / f"icon-{side}.png", optimize=True)
    filled, globe = Image.new("RGB", (512, 512), "#0a1826"), dots.resize((FILLED_SIDE,) * 2, Image.Resampling.NEAREST)
    filled.paste(globe, ((512 - FILLED_SIDE) // 2,) * 2, globe)
    filled.save(WEB / "app" / "icon-filled.png", optimize=True)


if __name__ == "__main__":
    main()
