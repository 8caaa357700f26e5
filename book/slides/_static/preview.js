// A reveal.js plugin, for the copy of the deck that shows the current slide in the speaker's view.
//
// Left alone, that preview reports each position that it reaches, and the deck goes there. When the
// preview lags, as on a busy machine, the position is an old one, and the deck jumps back. So here
// only the deck decides the position. The preview follows, and passes on the speaker's commands.
const Preview = {
  id: "preview",
  init(preview) {
    if (!parent.opener || !preview.getConfig().postMessageEvents) return;
    const post = (target, message) => target.postMessage(JSON.stringify(message), "*");
    preview.configure({ postMessageEvents: false });
    preview.on("ready", () => {
      // Keys, clicks and swipes end in these methods. The deck's own updates do not use them.
      const moves = ["next", "prev", "left", "right", "up", "down", "slide", "togglePause"];
      for (const method of moves) {
        preview[method] = (...args) => post(parent.opener, { method, args });
      }
      // The one report that the speaker's view cannot do without.
      post(parent, { namespace: "reveal", eventName: "ready" });
    });
  },
};
