"""Adapt the HTML that a cell displays in JupyterLab to a rendered page."""

import re

# In JupyterLab, a link reaches a page of the manual through its source.
MANUAL_LINK = re.compile(r'<a href="(\.\./book/\w+)\.md">(.*?)</a>')
FRAME = re.compile(r'<table border="1" class="dataframe">.*?</table>', re.DOTALL)


def for_page(content: str, in_book: bool) -> str:
    """Draw a plain DataFrame like our tables, and link to the manual, or name it where the page stands alone."""
    content = MANUAL_LINK.sub(r'<a href="\1.html">\2</a>' if in_book else r"“\2” in the book", content)
    if frame := FRAME.search(content):
        from fracturebook.report import html, layout  # slow to import, and few pages need it

        size = re.findall(r"<p>.*?</p>", content[frame.end() :])  # pandas gives it when it leaves rows out
        return html.block(html.STYLE + layout.fitted(frame[0]) + "".join(size))
    return content
