"""The slides are a Sphinx project of their own, built into the finished site as `slides/`."""

project = "Bayesian linear regression"
extensions = [
    "myst_parser",
    "sphinx.ext.mathjax",
    "sphinx_revealjs",
    "book.slides.from_book",
    "book.slides.notes",
]
myst_enable_extensions = ["attrs_block", "attrs_inline", "colon_fence", "dollarmath"]

# The parts of reveal.js that we do not use stay out of the site.
exclude_patterns = [
    "**/*.map",
    "**/*.esm.js",
    "revealjs/css",
    "revealjs/dist/theme",
    *(f"revealjs/plugin/{name}" for name in ("highlight", "markdown", "math", "search", "zoom")),
]
html_copy_source = False
html_favicon = "../_static/logo.svg"

# Addresses start from slides/_static, so these two files are the book's own.
mathjax_path = "../../_static/tex-svg-full.js"
revealjs_css_files = ["../../_static/book.css"]

mathjax3_config = {
    "options": {"enableMenu": False},
    "tex": {
        "macros": {
            "blank": [r"\class{blank}{\bbox[white,3px]{\class{fragment}{#1}}}", 1],
            "prior": [r"\class{prior}{#1}", 1],
            "data": [r"\class{data}{#1}", 1],
        }
    },
}

revealjs_html_theme = "revealjs-simple"
revealjs_static_path = ["_static"]
revealjs_style_theme = "slides.css"
revealjs_script_plugins = [
    {"name": "Blanks", "src": "blanks.js"},
    {"name": "Preview", "src": "preview.js"},
    {"name": "RevealNotes", "src": "revealjs/plugin/notes/notes.js"},
]
revealjs_script_conf = """{
    width: 1280, height: 720, margin: 0.02, maxScale: 4, center: false, display: "flex",
    navigationMode: "linear", transition: "none", controlsTutorial: false,
    hash: true, slideNumber: "c/t", scrollActivationWidth: null, pdfSeparateFragments: false,
}"""
