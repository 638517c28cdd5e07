"""Records a page while something goes on, and saves that as a short animation."""

import io
import time

from PIL import Image

FRAME_MS = 80
FIRST_FRAME_MS, LAST_FRAME_MS = 500, 1300
"""The pauses that show where a loop starts and ends."""


def record(page, is_over, every_seconds):
    """Takes a picture at even steps of time, until one after `is_over()`."""
    pictures, start, goes_on = [], time.monotonic(), True
    while goes_on:
        goes_on = not is_over()
        page.wait_for_timeout(1000 * max(start + (len(pictures) + 1) * every_seconds - time.monotonic(), 0))
        pictures.append(page.screenshot())
    return pictures


def save_animation(pictures, path):
    """Writes a WebP that loops. It has a GIF's reach on GitHub, and keeps the relief's colours."""
    first, *rest = (Image.open(io.BytesIO(picture)).convert("RGB") for picture in pictures)
    durations = [FIRST_FRAME_MS, *[FRAME_MS] * (len(rest) - 1), LAST_FRAME_MS]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, quality=78, minimize_size=True)
