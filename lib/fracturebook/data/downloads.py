"""The public data sets: where they come from, where they are kept, and the only code that uses the network."""

import csv
import hashlib
import logging
import os
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import requests

from fracturebook.errors import InputError, RunError
from fracturebook.paths import HOME

PATIENCE_SECONDS = 5
ATTEMPTS = 3
BACK_OFF_SECONDS = 0.5
BUSY_STATUSES = (408, 429, 500, 502, 503, 504)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    data_set: str
    file: str
    url: str
    sha256: str

    @property
    def path(self) -> Path:
        return cache_folder() / self.file

    def is_intact(self) -> bool:
        return self.path.is_file() and hashlib.sha256(self.path.read_bytes()).hexdigest() == self.sha256


def catalogue() -> list[Source]:
    with (HOME / "data/catalogue.csv").open(encoding="utf-8") as stream:
        return [Source(**row) for row in csv.DictReader(stream)]


def cache_folder() -> Path:
    return (
        Path(os.environ.get("FRACTUREBOOK_DATA") or platformdirs.user_cache_dir("fracturebook")).expanduser().resolve()
    )


def available(data_set: str) -> bool:
    """Whether every file of a data set is in the cache with the right checksum."""
    return all(source.is_intact() for source in catalogue() if source.data_set == data_set)


def present() -> list[str]:
    return [name for name in sorted({source.data_set for source in catalogue()}) if available(name)]


def locate(file: str) -> Path:
    """The checked path of a cached file."""
    source = next(source for source in catalogue() if source.file == file)
    if not source.is_intact():
        raise InputError(f"{file} is missing from {cache_folder()}, or damaged. Run `fracturebook fetch`.")
    return source.path


def fetch(mirror: Path | None = None) -> None:
    """Download the files that the cache lacks, or copy them from the folder `mirror`."""
    if mirror and not mirror.is_dir():
        raise InputError(f"{mirror} is not a folder. Give --from the folder that holds the data files.")
    wanted = [source for source in catalogue() if not source.is_intact()]
    failures: dict[str, list[str]] = {}
    for source, error in _retrieve_all(wanted, mirror).items():
        failures.setdefault(_cause(error), []).append(source.file)
    if failures:
        lines = [
            f"Could not fetch {files[0]}{f' and {len(files) - 1} more' if files[1:] else ''}: {cause}."
            for cause, files in failures.items()
        ]
        raise RunError("\n".join(lines))


def _retrieve_all(wanted: list[Source], mirror: Path | None) -> dict[Source, Exception]:
    """Try each file, then go round again for those that may yet come. Returns each missing file's last error."""
    errors: dict[Source, Exception] = {}
    unanswered = 0
    for attempt in range(ATTEMPTS):
        if wanted:
            time.sleep(BACK_OFF_SECONDS * attempt)
        for number, source in enumerate(wanted, start=1):
            log.info("Fetching %s%s (%d of %d)", source.file, " again" if attempt else "", number, len(wanted))
            try:
                _retrieve(source, mirror)
            except (ValueError, OSError) as error:
                errors[source] = error
                unanswered = unanswered + 1 if _is_silence(error) or _is_certificate(error) else 0
                if unanswered == ATTEMPTS:  # the fault is not one file's, and every other would wait as long
                    return errors | dict.fromkeys(wanted[number:], error)
                time.sleep(BACK_OFF_SECONDS * unanswered)
            else:
                errors.pop(source, None)
                unanswered = 0
        wanted = [source for source, error in errors.items() if _may_pass(error) and not mirror]
    return errors


def _retrieve(source: Source, mirror: Path | None) -> None:
    import pooch  # here, because importing it inside a notebook prints a warning about progress bars

    def download(origin: str, target: str, _: object) -> None:
        Path(target).unlink()  # pooch made it for its owner alone; a new file follows the umask
        if mirror:
            shutil.copyfile(origin, target)
            return
        with requests.get(origin, stream=True, timeout=PATIENCE_SECONDS) as answer, Path(target).open("wb") as file:
            answer.raise_for_status()
            file.writelines(answer.iter_content(2**16))

    pooch.get_logger().setLevel(logging.ERROR)
    # pooch writes to a temporary name and renames it only once the checksum is right.
    source.path.parent.mkdir(parents=True, exist_ok=True)
    pooch.retrieve(
        str(mirror / source.file) if mirror else source.url,
        source.sha256,
        fname=source.path.name,
        path=source.path.parent,
        downloader=download,
    )


def _is_certificate(error: Exception) -> bool:
    return isinstance(error, requests.RequestException) and "CERTIFICATE_VERIFY_FAILED" in str(error)


def _is_silence(error: Exception) -> bool:
    """Whether no server answered. requests attaches no request to a stall in the middle of a file."""
    return isinstance(error, requests.ConnectionError | requests.Timeout) and error.request is not None


def _may_pass(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in BUSY_STATUSES
    return isinstance(error, requests.RequestException | ValueError) and not _is_certificate(error)


def _cause(error: Exception) -> str:
    if _is_certificate(error):
        return (
            "the server's certificate could not be verified; if your network inspects HTTPS, set REQUESTS_CA_BUNDLE to "
            "your organisation's certificate file, or else check the computer's date, or use `fetch --from DIR`"
        )
    if _is_silence(error):
        return "the server could not be reached; check the network, or copy the files with `fetch --from DIR`"
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}; try later, or use `fetch --from DIR`"
    if isinstance(error, requests.RequestException):
        return "the connection stalled or was cut; run `fracturebook fetch` again"
    if isinstance(error, FileNotFoundError):
        return "it is not in that folder; check --from"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror} in {cache_folder()}; set FRACTUREBOOK_DATA to a folder that you can write to"
    if isinstance(error, OSError):
        return str(error)  # such as REQUESTS_CA_BUNDLE naming no file
    return "its checksum is wrong, so it was discarded; try again, or copy a good one with `fetch --from DIR`"
