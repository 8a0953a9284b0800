"""The book's sources: its configuration, its table of contents and its chapters."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from fracturebook.errors import unknown_name

NOTEBOOKS = "notebooks/"


@dataclass(frozen=True)
class Book:
    home: Path

    def configuration(self) -> dict[str, Any]:
        """_config.yml, with the version and today's date, and a link to the repository if the build knows it."""
        config = yaml.safe_load((self.home / "_config.yml").read_text(encoding="utf-8"))
        theme = config["sphinx"]["config"]["html_theme_options"]
        theme["extra_footer"] = (
            f"<p>fracturebook {version('fracturebook')}, built on {date.today()}. BSD-3-Clause licence; the data sets "
            "keep their own terms.</p>"
        )
        if (server := os.environ.get("GITHUB_SERVER_URL")) and (repository := os.environ.get("GITHUB_REPOSITORY")):
            theme.update(
                repository_url=f"{server}/{repository}", repository_provider="github", use_repository_button=True
            )
        return config

    def contents(self, without: Iterable[str] = ()) -> dict[str, Any]:
        """_toc.yml, less the named chapters."""
        toc = yaml.safe_load((self.home / "_toc.yml").read_text(encoding="utf-8"))
        left_out = {NOTEBOOKS + name for name in without}
        for part in toc["parts"]:
            part["chapters"] = [entry for entry in part["chapters"] if entry["file"] not in left_out]
        toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
        return toc

    @property
    def chapters(self) -> list[str]:
        files = [entry["file"] for part in self.contents()["parts"] for entry in part["chapters"]]
        return [file.removeprefix(NOTEBOOKS) for file in files if file.startswith(NOTEBOOKS)]

    def select(self, names: Sequence[str]) -> list[str]:
        """The named chapters in the book's order, or all of them."""
        for name in names:
            if name not in self.chapters:
                raise unknown_name("chapter", name, self.chapters)
        return [name for name in self.chapters if name in names or not names]

    def notebook(self, name: str) -> Path:
        return self.home / NOTEBOOKS / f"{name}.ipynb"
