"""Reads a link as a chat does."""

import io
from html.parser import HTMLParser

import numpy as np
from PIL import Image

from harness.browser import fragment
from terrasweep.previews.framing import CAPTION_TOP


class Tags(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.found, self.elements = {}, set()
        self.feed(response.raise_for_status().text)

    def handle_starttag(self, tag, attributes):
        self.elements.add(tag)
        if (name := dict(attributes).get("property", "")).startswith("og:"):
            self.found[name[3:]] = dict(attributes)["content"]


def tags_of(client, link, **headers):
    return Tags(client.get(link, headers=headers)).found


def picture_of(client, link):
    tags = tags_of(client, link)
    response = client.get(tags["image"]).raise_for_status()
    picture = Image.open(io.BytesIO(response.content))
    assert picture.size == (int(tags["image:width"]), int(tags["image:height"]))
    assert response.headers["content-type"] == Image.MIME[picture.format]
    assert len(response.content) < 300_000, "some chats show no larger picture"
    return np.asarray(picture)[:CAPTION_TOP]


def at(zoom, x, y, **options):
    return f"&at={fragment(zoom, x, y, **options)[1:]}"
