name: book
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # .ci/run needs both. The last becomes python3.
          python-version: |
            3.15
            3.11
      - run: bash .ci/run
      # fetch fails unless every data set is present, so a book with gaps is never published.
      - if: github.ref == 'refs/heads/main'
        run: |
          .venv/bin/fracturebook fetch
          .venv/bin/fracturebook build
          .venv/bin/python -m fracturebook.report.readme _build/claims.csv --check
      - if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v3
        with: {path: _build/html}

  # The commands of book/install.md, on the oldest and the newest Python.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      BIN: ${{ matrix.os == 'windows-latest' && '.venv\Scripts\' || '.venv/bin/' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'macOS' && matrix.python == '3.11'
        run: brew install libomp
      - run: python -m venv .venv
      - run: ${{ env.BIN }}pip install -r requirements.txt
      - run: ${{ env.BIN }}fracturebook build --profile quick --only osteoporosis_fuzzy
      - run: ${{ env.BIN }}fracturebook compare data/public/pima.csv --outcome type --models xgboost --out "mon rapport"
      - run: ${{ env.BIN }}pytest -n auto

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
