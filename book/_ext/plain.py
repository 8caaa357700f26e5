"""Turn a page's MyST Markdown into the plain Markdown that Jupyter and its like can show.

JupyterLab and Colab cut out the maths before they read the Markdown around it. So whatever marks
up a formula from within, such as the ">" before each line of a quotation, is typeset as part of it.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from string import ascii_uppercase

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from book._ext import quiz

# A cross-reference's role (without its domain) and target.
Key = tuple[str, str]

BLOCKS = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(colon_fence_plugin)
    .use(dollarmath_plugin)
    .use(myst_block_plugin)
)
# A directive at the margin, for those who look for one in a page's source.
FENCE = re.compile(
    r"^(?P<fence>:{3,}|`{3,})(?:\{(?P<name>[\w:-]+)\})? *(?P<title>[^\n]*)\n"
    r"(?P<options>(?::[\w-]+:[^\n]*\n)*)(?P<body>.*?)^(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)
DIRECTIVE = re.compile(r"\s*\{(?P<name>[\w:-]+)\}\s*(?P<title>.*)")
OPTION = re.compile(r":([\w-]+): *(.*)\n")
INLINE = re.compile(
    r"\{(?:\w+:)?(?P<role>\w+)\}`(?P<content>[^`]+)`"
    r"|(?P<ticks>`+).+?(?P=ticks)"
    r"|\\."
    r"|\$\$(?P<display>.+?)\$\$(?: *\((?P<label>[\w:-]+)\))?"
    r"|(?P<maths>\$(?:\\.|[^\\$])+\$)",
    re.DOTALL,
)
# MathJax pairs any two dollar signs in a run of text, but none across the edge of an element.
DOLLAR = r"<span>\$</span>"
# VS Code sees no maths in "$i$th" until something stands between the sign and the letter.
WORD_JOINER = "&#8288;"


def key(role: str, target: str) -> Key:
    """The name under which a cross-reference is looked up."""
    return role, " ".join(target.lstrip("~").lower().split())


def convert(
    markdown: str,
    words: Mapping[Key, str],
    links: Mapping[Key, str] | None = None,
    questions: Iterator[int] | None = None,
) -> str:
    """The Markdown without MyST.

    A cross-reference with no title of its own reads as in `words`, and leads where `links` says,
    if anywhere. Each question takes the next number from `questions`.
    """
    return _Converter(words, links or {}, questions or count(1)).blocks(markdown)


@dataclass(frozen=True)
class _Converter:
    words: Mapping[Key, str]
    links: Mapping[Key, str]
    questions: Iterator[int]

    def blocks(self, markdown: str, *, boxed: bool = False) -> str:
        """Rewrite each block in place. The lines between them, and all code, stay as they are."""
        lines, written, done = markdown.split("\n"), [], 0
        tokens = BLOCKS.parse(markdown)
        for position, token in enumerate(tokens):
            if token.map is None:
                continue
            start, end = token.map
            margin = _margin(lines[start]) if token.level else ""
            one_line = boxed or bool(margin)
            if token.type == "paragraph_open":
                new = self.inline(tokens[position + 1].content, one_line=one_line)
            elif token.type == "heading_open":
                new = f"{'#' * int(token.tag[1])} {self.inline(tokens[position + 1].content)}"
            elif token.type == "tr_open":
                new = self.inline(lines[start].removeprefix(margin), in_table=True)
            elif (replacement := self.myst(token, one_line=one_line)) is not None:
                new = replacement
            else:
                continue
            indent = re.sub(r"[^>]", " ", margin)
            first, *rest = new.split("\n")
            block = [margin + first, *(indent + line if line else indent.rstrip() for line in rest)]
            written += lines[done:start]
            if not token.nesting:  # MyST's own blocks need no empty line around them, but ours do
                if written and written[-1].strip(" >"):
                    block.insert(0, indent.rstrip())
                if end < len(lines) and lines[end].strip(" >"):
                    block.append(indent.rstrip())
            written += block
            done = end
        return "\n".join([*written, *lines[done:]]).strip("\n")

    def myst(self, token: Token, *, one_line: bool) -> str | None:
        """What stands for one of MyST's own blocks; None for any other."""
        if token.type in ("myst_target", "myst_line_comment"):
            return ""
        if token.type in ("math_block", "math_block_label"):
            return self.equation(token.content, token.info, one_line=one_line)
        if token.type not in ("fence", "colon_fence") or not (found := DIRECTIVE.match(token.info)):
            return None
        name, title, body, options = found["name"], found["title"], token.content, {}
        while option := OPTION.match(body):
            options[option[1]], body = option[2], body[option.end() :]
        if name == "math":
            return self.equation(title + body, options.get("label", ""), one_line=one_line)
        if name == "question":
            return self.question(body)
        if name == "dropdown":
            return _folded(self.inline(title), self.blocks(body, boxed=one_line))
        if name in ("container", "div"):
            return self.blocks(body, boxed=one_line)
        box = f"**{self.inline(title) or name.capitalize()}**\n\n{self.blocks(body, boxed=True)}"
        return "\n".join(f"> {line}" if line else ">" for line in box.split("\n"))

    def equation(self, tex: str, label: str, *, one_line: bool) -> str:
        number = self.words.get(key("eq", label))
        tag = rf"\tag{{{number.strip('()')}}}" if number else ""
        if one_line:
            return f"$${_one_line(tex)}{tag}$$"
        # An empty line would end the formula.
        return "\n".join(["$$", *filter(str.strip, tex.split("\n")), f"{tag}$$"])

    def question(self, content: str) -> str:
        prompt, answers = quiz.parse(content)
        choices, reasons = [], []
        for letter, (right, text, reason) in zip(ascii_uppercase, answers, strict=False):
            choices.append(f"- **{letter}.** {text}")
            reasons.append(f"- **{letter} is {'right' if right else 'wrong'}.** {reason}")
        parts = [f"**{next(self.questions)}.** {prompt}", "\n".join(choices)]
        return self.blocks("\n\n".join([*parts, _folded("Answers", "\n".join(reasons))]))

    def inline(self, text: str, *, one_line: bool = True, in_table: bool = False) -> str:
        def replace(found: re.Match[str]) -> str:
            if found["role"]:
                return self.reference(found["role"], found["content"])
            if found["display"]:
                return self.equation(found["display"], found["label"] or "", one_line=one_line)
            if not found["maths"]:
                return DOLLAR if found[0] == r"\$" else found[0]
            tex = _one_line(found[0][1:-1])
            if in_table:  # there "\|" is Markdown's way to write a single bar
                tex = tex.replace(r"\|", r"\vert{}")
            before, after = (
                WORD_JOINER if neighbour.isalnum() else ""
                for neighbour in (text[: found.start()][-1:], text[found.end() :][:1])
            )
            return f"{before}${tex}${after}"

        return INLINE.sub(replace, text)

    def reference(self, role: str, content: str) -> str:
        if titled := re.fullmatch(r"(.+?)\s*<([^<>]+)>", content, re.DOTALL):
            text, target = titled.groups()
        else:
            text, target = self.words.get(key(role, content), " ".join(content.split())), content
        link = self.links.get(key(role, target))
        return f"[{text}]({link})" if link else text


def _margin(line: str) -> str:
    """What opens the quotations and list items that a line is in."""
    return line.removesuffix(re.sub(r"^(?:[ >]|(?:[-+*]|\d+[.)]) )*", "", line))


def _one_line(tex: str) -> str:
    """A comment would swallow the rest of the formula, so it goes too."""
    return " ".join(re.sub(r"(\\.)|%.*", r"\1", tex).split())


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
