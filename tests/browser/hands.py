"""A mouse and fingers whose events carry the times that a test gives them, however fast the machine is."""

import time


class _Hand:
    def __init__(self, game):
        self.game = game
        self._screen = game.page.context.new_cdp_session(game.page)
        self._time = time.time()

    def wait(self, ms):
        self._time += ms / 1000

    def rest(self):
        """Long enough that the next press stands alone."""
        self.wait(3000)

    def press(self, point, ms=60):
        self.down(point)
        self.wait(ms)
        self.up()

    def double(self, point, apart_ms=300, second_point=None):
        """The page gets all the time it wants between the halves, to fly, close a dialog or hear an answer."""
        self.press(point)
        self.game.steady(lambda: None)
        self.wait(apart_ms)
        self.press(second_point or point)


class Mouse(_Hand):
    _point = (0, 0)
    _buttons = 0

    def _send(self, kind, **fields):
        x, y = self._point
        event = {"type": kind, "x": x, "y": y, "buttons": self._buttons, "timestamp": self._time}
        self._screen.send("Input.dispatchMouseEvent", event | fields)

    def move(self, point):
        self._point = point
        self._send("mouseMoved", button="left" if self._buttons else "none")

    def down(self, point):
        self.move(point)
        self._buttons = 1
        self._send("mousePressed", button="left", clickCount=1)

    def up(self):
        self._buttons = 0
        self._send("mouseReleased", button="left", clickCount=1)

    def wheel(self, pixels, *, has_ctrl=False):
        self._send("mouseWheel", deltaX=0, deltaY=pixels, modifiers=2 if has_ctrl else 0)


class Fingers(_Hand):
    def _send(self, kind, points):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": self._time})

    def down(self, *points):
        """Give the fingers that are already down again, first."""
        self._send("touchStart", points)

    def move(self, *points):
        self.wait(16)
        self._send("touchMove", points)

    def up(self):
        self._send("touchEnd", [])

    def stop_and_lift(self):
        """Leaves no momentum."""
        self.wait(500)
        self.up()


def middle_of(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


_NOTE_MOVES = """() => {
    window.moves = [];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        const message = JSON.parse(text);
        if (message.op) moves.push(message);
        send.call(this, text);
    };
    const ask = fetch;
    window.fetch = (path, options) => {
        if (path.endsWith("/moves")) moves.push(JSON.parse(options.body));
        return ask(path, options);
    };
}"""


def watch_moves(game):
    """Returns what gives the moves that the open page has sent since it was last asked, as `(op, x, y)`."""
    game.page.evaluate(_NOTE_MOVES)

    def new_moves():
        game.steady(lambda: None)
        return [(move["op"], move["x"], move["y"]) for move in game.page.evaluate("moves.splice(0)")]

    return new_moves
