title: fracturebook
author: the fracturebook contributors
only_build_toc_files: true

execute:
  execute_notebooks: "off" # `fracturebook build` executes staged copies through papermill first

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  config:
    # Listed in full to leave out thebe, whose script breaks the menu and search at phone width.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_comments
      - sphinx_design
      - sphinx_book_theme
      - sphinx-mathjax-offline
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
    bibtex_bibfiles: [book/_static/references.bib]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_context: {default_mode: auto}
    html_show_copyright: false
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: []
      use_download_button: true
    myst_dmath_allow_digits: false
    myst_dmath_allow_space: false
    myst_heading_anchors: 3
    suppress_warnings: [myst.header] # a heading that skips a level still renders
    default_role: code
    autodoc_typehints: none
    autodoc_member_order: bysource
