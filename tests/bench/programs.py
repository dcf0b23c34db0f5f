"""The way a benchmark runs a program."""

import json
import os
import subprocess
from typing import Any


class Failure(Exception):
    """Its text is all that the user needs."""


def output_of(
    *command: object, environment: dict[str, str] | None = None, typed: str = ""
) -> tuple[bytes, str]:
    """Standard output, and standard error. `typed` is standard input."""
    words = [str(word) for word in command]
    try:
        variables = os.environ | (environment or {})
        result = subprocess.run(words, env=variables, input=typed.encode(), capture_output=True, check=False)
    except OSError as error:
        raise Failure(f"{words[0]} could not be run: {error}") from error
    messages = result.stderr.decode(errors="replace")
    if result.returncode != 0:
        last = "\n".join(messages.splitlines()[-12:])
        raise Failure(f"{' '.join(words):.300} ended with status {result.returncode}:\n{last}")
    return result.stdout, messages


def run_json(*command: object, environment: dict[str, str] | None = None) -> Any:
    return json.loads(output_of(*command, environment=environment)[0])
