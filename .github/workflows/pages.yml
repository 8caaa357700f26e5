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

# No test may skip for lack of a browser, npm or a sandbox. Those against published results do skip, as
# their data are not in the repository.
env:
  REQUIRE_SITE_TESTS: "1"
  LECTURE_CODE_REQUIRE_SANDBOX: "1"

jobs:
  build:
    runs-on: ubuntu-latest # comes with Chromium and npm
    timeout-minutes: 60
    permissions:
      contents: read
      pages: read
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
      - id: pages
        uses: actions/configure-pages@v5
      - run: make book # first, as the browser tests read the site that it writes
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - run: .ci/install-check
      - run: make test test-slow
      - uses: actions/upload-artifact@v4
        with:
          name: course
          path: _build/html/course.zip
          retention-days: 1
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

  notebooks:
    needs: deploy # the notebooks install the package from the site
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: course
      - run: .github/push-notebooks course.zip "https://x-access-token:$TOKEN@github.com/$GITHUB_REPOSITORY"
        env:
          TOKEN: ${{ github.token }}
