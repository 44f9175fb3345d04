"""A verdict as Python words it: with keywords where the command has flags."""

import re

from inlier._options import Grouping
from inlier._records import Diagnostic, Verdict


def replace_flags(text: str) -> str:
    """Write each flag that has a keyword as that keyword: `--live-points` as `live_points=`."""

    def get_keyword(match: re.Match[str]) -> str:
        keyword = match[1].replace("-", "_")
        return f"{keyword}=" if keyword in Grouping.__optional_keys__ else match[0]

    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", get_keyword, text)


def parse_verdict(text: str) -> Verdict:
    """From the JSON of the native module."""
    import json

    fields = json.loads(text)
    return Verdict(
        fields["ok"],
        [replace_flags(message) for message in fields["problems"]],
        [replace_flags(message) for message in fields["notes"]],
        [
            Diagnostic(**one | {"message": replace_flags(one["message"])})
            for one in fields["diagnostics"]
        ],
    )


def reword_summary(text: str) -> str:
    """Apply `replace_flags` to the verdict that ends a summary."""
    head, title, verdict = text.rpartition("\nVerdict: ")
    return head + title + replace_flags(verdict)
