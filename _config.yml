title: Bayesian Linear Regression
author: the contributors to this book
copyright: ""
logo: book/_static/logo.svg
only_build_toc_files: true
exclude_patterns: [".*", benchmarks, dist, lecture_code, solutions, tests, tools, book/slides]

repository:
  # The one place for the repository's address, as in https://github.com/OWNER/NAME.
  # With it, every page links to its source and to the issue tracker, and every notebook to Colab.
  # Those links need a public repository, and a public repository shows its solutions to everyone.
  url: ""
  branch: main

execute:
  # book/_ext/notebooks.py executes every page, in parallel, before MyST-NB reads it.
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, smartquotes]

html:
  # The site's address, from which a notebook installs the package. The publishing workflow finds it
  # and passes it in the variable SITE_URL, so set it here only if you publish in another way.
  baseurl: ""
  favicon: book/_static/logo.svg
  home_page_in_navbar: false
  extra_footer: >-
    This book follows a lecture by Jeffrey W. Miller, and is independent of its author.

latex:
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/references.bib]

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
  local_extensions:
    book._ext: .
  config:
    # For a self-study edition: true folds the worked answer and rubric under each exercise.
    publish_solutions: false
    language: en
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_default_style: surnames_first
    bibtex_reference_style: round_brackets
    default_role: literal
    html_context: {default_mode: auto}
    html_static_path: [book/_static]
    html_css_files: [book.css, boxes.css, interactive.css, print.css]
    html_js_files: [book.js, interactive.js]
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
      logo:
        text: Bayesian Linear Regression
    mathjax_path: tex-svg-full.js
    mathjax3_config:
      # The menu offers renderers that we do not ship.
      options: {enableMenu: false}
      svg: {scale: 0.97}
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_render_markdown_format: myst
    # MyST curls the quotes in prose; Sphinx would curl those in docstrings too.
    smartquotes: false
    toc_object_entries_show_parents: hide
    numfig_format:
      figure: Figure %s
