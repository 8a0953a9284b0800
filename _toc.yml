format: jb-book
root: book/index
parts:
  - caption: The papers
    chapters:
      - file: notebooks/osteoporosis_fuzzy
      - file: notebooks/diabetes_pcvm
  - caption: Reading the book
    chapters:
      - file: book/verdicts
      - file: book/data
  - caption: The methods
    chapters:
      - file: notebooks/pcvm
  - caption: Using it
    chapters:
      - file: book/commands
      - file: book/contributing
