// Runs in a page before its own scripts, and keeps track of the work that the page has begun and not finished.
// `harness/browser.py` waits on that, so that a test is as right on a slow machine as on a fast one.

(() => {
  /** A longer timer is a poll, a retry or a notice that fades, and not a part of what the page is doing now. */
  const LONGEST_TIMER_MS = 500;
  const unfinished = new Set();
  const nextFrame = requestAnimationFrame.bind(window);
  /** The world's version, as each open socket last heard it. */
  const versions = new Map();

  function begin(what) {
    const work = { what };
    unfinished.add(work);
    return () => unfinished.delete(work);
  }

  /** Playwright's clock replaces these functions, so each replacement is watched in its turn. */
  function watchTimers(startName, cancelName) {
    let ends;
    let start;
    let cancel;
    const setStart = (inner) => {
      for (const end of ends?.values() ?? []) end();
      const own = new Map();
      ends = own;
      start = (work, ms = 0, ...rest) => {
        if (own !== ends || ms > LONGEST_TIMER_MS) return inner(work, ms, ...rest);
        const run = (...given) => {
          own.get(id)();
          own.delete(id);
          work(...given);
        };
        const id = inner(run, ms, ...rest);
        own.set(id, begin(`${startName}(${work}, ${ms})`));
        return id;
      };
    };
    const setCancel = (inner) => {
      const own = ends;
      cancel = (id) => {
        own.get(id)?.();
        inner(id);
      };
    };
    setStart(window[startName].bind(window));
    setCancel(window[cancelName].bind(window));
    Object.defineProperty(window, startName, { get: () => start, set: setStart });
    Object.defineProperty(window, cancelName, { get: () => cancel, set: setCancel });
  }
  watchTimers("setTimeout", "clearTimeout");
  watchTimers("requestAnimationFrame", "cancelAnimationFrame");

  for (const [owner, name] of [
    [window, "fetch"],
    [Response.prototype, "json"],
    [Response.prototype, "arrayBuffer"],
  ]) {
    const inner = owner[name];
    owner[name] = function (...given) {
      return inner.apply(this, given).finally(begin(`${name}(${given[0] ?? ""})`));
    };
  }

  /** Watches the messages that get a reply with the same key, until the reply comes or the channel ends. */
  function watchReplies(prototype, sendName, endName, keyOfRequest, keyOfReply) {
    const channels = new WeakMap();
    const inner = prototype[sendName];
    prototype[sendName] = function (message, ...rest) {
      if (!channels.has(this)) {
        const ends = new Map();
        channels.set(this, ends);
        this.addEventListener("message", ({ data }) => ends.get(keyOfReply(data))?.());
        this.addEventListener(endName, () => {
          for (const end of ends.values()) end();
        });
      }
      const key = keyOfRequest(message);
      if (key !== undefined) {
        channels.get(this).get(key)?.();
        channels.get(this).set(key, begin(`${sendName}(${JSON.stringify(message)})`));
      }
      return inner.call(this, message, ...rest);
    };
  }
  const idOf = (message) => message.id;
  const parsed = (data) => (typeof data === "string" ? JSON.parse(data) : {});
  const keyOf = ({ type, id }) => (type?.startsWith("watch") || id === null ? "watch" : id);
  const keyOnSocket = (data) => keyOf(parsed(data));
  watchReplies(Worker.prototype, "postMessage", "error", idOf, idOf);
  watchReplies(WebSocket.prototype, "send", "close", keyOnSocket, keyOnSocket);

  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      const end = begin(`new WebSocket(${given[0]})`);
      this.addEventListener("message", ({ data }) => {
        end();
        const { world } = parsed(data);
        if (world) versions.set(this, world.version);
      });
      this.addEventListener("close", () => {
        end();
        versions.delete(this);
      });
    }
  };

  window.probe = {
    /** Lists what is unfinished, after a frame, by when the events that were already due have been handled. */
    async unfinished() {
      await new Promise((resume) => nextFrame(() => nextFrame(resume)));
      const fonts = document.fonts.status === "loading" ? ["a font"] : [];
      return [...fonts, ...[...unfinished].map(({ what }) => what)];
    },
    /** The world's version as the page has heard it, or null while the page cannot hear. */
    heardVersion: () => (navigator.onLine ? ([...versions.values()].at(-1) ?? null) : null),
  };
})();
