"""Turn the JSON list of Markdown texts on standard input into a list of HTML texts.

It stands in for typeset.mjs on a machine that has no Node.js.
"""

import json
import sys

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


def main() -> None:
    """Render each text."""
    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True)
    markdown = MarkdownWithMath(renderer=renderer)
    json.dump([markdown.render(text) for text in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
