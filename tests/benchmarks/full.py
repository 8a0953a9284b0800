from tempfile import TemporaryDirectory

from waits import COMMAND, wait


def lines():
    with TemporaryDirectory() as folder:
        for chapter in ("osteoporosis_fuzzy", "diabetes_pcvm", "matched_ann", "claims_superlearner", "synthesis"):
            run = COMMAND, "run", chapter, "--profile", "full", "--out", folder
            yield wait(f"`run {chapter} --profile full`", *run)
