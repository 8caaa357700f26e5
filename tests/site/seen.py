"""Whether a reader sees something, which takes more than its being inside the window."""

IS_SHOWN = """([selector, frames]) => {
    const element = document.querySelector(selector);
    const { left, top, height } = element.getBoundingClientRect();
    frames.push(top);
    const resting = frames.length > 10 && frames.slice(-10).every((earlier) => earlier === top);
    const uppermost = document.elementFromPoint(left + 5, top + height / 2);
    return resting && top < innerHeight / 4 && element.contains(uppermost);
}"""


def wait_until_shown(tab, selector):
    """Wait until the element has come to rest near the top of the window, with nothing over it."""
    tab.wait_for_function(IS_SHOWN, arg=[selector, []], timeout=15_000)
