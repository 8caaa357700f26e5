# Tests the package and the book, and publishes the book if all is well. In the repository's
# settings, set the source of Pages to "GitHub Actions".
name: Test and publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

# No test may skip for lack of a browser or a sandbox. Those against published results do skip, as
# their data are not in the repository.
env:
  REQUIRE_SITE_TESTS: "1"
  LECTURE_CODE_REQUIRE_SANDBOX: "1"

jobs:
  build:
    runs-on: ubuntu-latest # comes with Chromium
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: .github/enable-sandbox
      - run: make book # first, as the browser tests read the site that it writes
      - run: .ci/install-check
      - run: make test
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html

  versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { versions: lowest, python: "3.11" }
          - { versions: newest, python: "3.15" }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements-${{ matrix.versions }}.lock
      - run: .github/enable-sandbox
      - run: make test-${{ matrix.versions }}

  deploy:
    needs: [build, versions]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
