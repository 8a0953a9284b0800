format: jb-book
root: book/index
parts:
  - caption: The papers
    chapters:
      - file: notebooks/osteoporosis_fuzzy
  - caption: Reading the book
    chapters:
      - file: book/verdicts
      - file: book/data
  - caption: Using it
    chapters:
      - file: book/commands
      - file: book/contributing
