"""Becomes the `inlier` command. Every import delays it, so it stands outside the package."""

import _signal  # type: ignore[import-not-found]
import os
import sys


def main() -> None:
    # An editable install leaves this file in the checkout, and the command in site-packages.
    folders = [os.path.dirname(__file__), *sys.path]
    commands = (os.path.join(folder, "inlier", "command") for folder in folders)
    # Python ignores these two, and the command would inherit that.
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(number, _signal.SIG_DFL)
    os.execv(next(filter(os.path.exists, commands)), sys.argv)
