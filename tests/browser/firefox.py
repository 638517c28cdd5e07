"""The system's own Firefox, driven over Marionette with real pointer and key input."""

import warnings
from contextlib import contextmanager

import pytest

from harness import programs
from harness.server import wait_until

LEFT, RIGHT = 0, 2
_PREFS = {
    # Beyond what Marionette turns off: no name is looked up, so only a server on this machine can be reached.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "dom.push.connection.enabled": False,
    # With no graphics card, this is far cheaper than Marionette's choice.
    "gfx.webrender.software": True,
    "ui.prefersReducedMotion": 1,
}
_TAKE_ERRORS = """
    const errors = Services.console.getMessageArray().filter((line) =>
        line instanceof Ci.nsIScriptError && line.flags === line.errorFlag && line.sourceName.startsWith("http"));
    Services.console.reset();
    return errors.map((error) => `${error.sourceName}:${error.lineNumber}: ${error.errorMessage}`);
"""


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette

    def open(self, url, ready):
        self.marionette.navigate(url)
        self.wait_for(ready)

    def read(self, expression, *arguments):
        return self.marionette.execute_script(f"return {expression}", arguments)

    def wait_for(self, selector, text=""):
        """Until such an element shows, with that in its text."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((each) => each.checkVisibility())"
        wait_until(
            lambda: self.read(f"{shown}.some((each) => each.textContent.includes(arguments[1]))", selector, text)
        )

    def box_of(self, selector):
        return self.read("document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def mouse_at(self, x, y):
        """A sequence of actions, to add to and perform."""
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return mouse.pointer_move(round(x), round(y))

    def click(self, x, y, button=LEFT):
        self.mouse_at(x, y).click(button=button).perform()

    def click_on(self, selector):
        self.wait_for(selector)
        self.marionette.find_element("css selector", selector).click()

    def press(self, key):
        self.marionette.actions.sequence("key", "keyboard").send_keys(key).perform()

    def turn_wheel(self, x, y, pixels):
        self.marionette.actions.sequence("wheel", "wheel").scroll(round(x), round(y), 0, pixels).perform()

    def take_errors(self):
        """What pages and their workers have thrown since the last call, and what their security policy refused."""
        with self.marionette.using_context("chrome"):
            return self.marionette.execute_script(_TAKE_ERRORS)


@contextmanager
def running_firefox(folder):
    """Its profile and its log go in `folder`."""
    client = pytest.importorskip("marionette_driver.marionette", reason="Marionette's client is not for Arm Linux.")
    options = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log"), "prefs": _PREFS, "headless": True}
    # The client leaves a socket unclosed as it waits for Firefox to listen.
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        marionette = client.Marionette(app="fxdesktop", bin=programs.firefox(), port=0, **options)
    try:
        marionette.start_session()
        marionette.set_window_rect(width=1200, height=800)
        yield Firefox(marionette)
    finally:
        marionette.cleanup()
