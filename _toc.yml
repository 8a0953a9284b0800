format: jb-book
root: book/index
parts:
  - caption: The papers
    chapters:
      - file: notebooks/osteoporosis_fuzzy
      - file: notebooks/diabetes_pcvm
      - file: notebooks/matched_ann
      - file: notebooks/claims_superlearner
      - file: notebooks/infection_tsdpso
      - file: notebooks/synthesis
  - caption: Reading the book
    chapters:
      - file: book/verdicts
      - file: notebooks/protocol
      - file: book/glossary
      - file: book/data
      - file: book/references
  - caption: The methods
    chapters:
      - file: notebooks/pcvm
      - file: book/conditional_logistic
      - file: book/ann_ensemble
      - file: book/super_learner
      - file: book/rare_outcomes
      - file: notebooks/horizon
      - file: notebooks/swarm
  - caption: Using it
    chapters:
      - file: book/install
      - file: book/your_cohort
      - file: book/writing_up
      - file: book/columns
      - file: book/files
      - file: book/studying
      - file: book/commands
      - file: book/reference
      - file: book/speed
  - caption: Working on it
    chapters:
      - file: book/new_paper
      - file: book/architecture
      - file: book/contributing
      - file: book/benchmarks
