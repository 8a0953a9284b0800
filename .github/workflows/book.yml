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
        with: {python-version: "3.11"}
      - run: bash .ci/run
      # fetch fails unless every data set is present, so a book with gaps is never published.
      - if: github.ref == 'refs/heads/main'
        run: .venv/bin/fracturebook fetch && .venv/bin/fracturebook build
      - if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v3
        with: {path: _build/html}

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
