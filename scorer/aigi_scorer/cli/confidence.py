"""Rate how far an output can be trusted: accept, review, iterate or reject.

FILE is one JSON object, or many as an array, JSON Lines or CSV. Each gives factors or a text:

  {"task_type": "research", "factors": {"reasoning": 0.75, "sources": 0.85,
   "consistency": 0.8, "completeness": 0.65, "uncertainty": 0.7}}
  {"task_type": "analysis", "text": "..."}

A .md or .txt file is rated as one text. With --code, FILE is an answer, a source file or a folder,
and the factors come from analysing its code. To calibrate, record which outputs were right:

  aigi-scorer confidence outcomes.csv --history runs.db --outcomes --fit
  aigi-scorer confidence answer.json --history runs.db
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from aigi_scorer._decoding import argument_name, read_argument
from aigi_scorer._printing import complain, counted, to_json
from aigi_scorer._tables import Row
from aigi_scorer.confidence import History, Outcome, parsing, rate, summary
from aigi_scorer.confidence.weights import TASK_WEIGHTS
from aigi_scorer.errors import ScorerError

_PROSE_SUFFIXES = (".md", ".markdown", ".txt")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="- is stdin")
    add("--format", choices=("text", "json"), default="text", help="default: text")
    add("--text", action="store_true", help="rate FILE as one text, whatever its name")
    add("--code", action="store_true", help="rate the code in FILE, and ignore its prose")
    add("--task-type", choices=TASK_WEIGHTS, help="for input that names none (analysis)")
    add("--model-bias", type=float, metavar="N", help="share to take off for the model (0)")
    add("--difficulty", type=float, metavar="N", help="share to take off for the task (0)")
    add = parser.add_argument_group("history").add_argument
    add("--history", type=Path, metavar="DB", help="SQLite file of ratings, outcomes and fits")
    add("--task", metavar="NAME", help="for input that names none (its task type)")
    add("--outcomes", action="store_true", help="FILE says which outputs were right: record them")
    add("--fit", action="store_true", help="fit each task's calibration to its outcomes")
    add("--last", type=int, metavar="N", help="fit on the newest N outcomes only")


def run(arguments: argparse.Namespace) -> int:
    _check_usage(arguments)
    history = History(arguments.history) if arguments.history else None
    if history and (arguments.outcomes or not arguments.file):
        faults = _calibrate(arguments, history)
    else:
        faults = _rate_file(arguments, history)
    for fault in faults:
        complain(fault)
    return 2 if faults else 0


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.last is not None and not arguments.fit:
        raise ScorerError("--last needs --fit")
    if not arguments.file and (arguments.outcomes or not arguments.history):
        raise ScorerError("give a FILE to read, or - for standard input")
    if (arguments.outcomes or arguments.fit) and not arguments.history:
        raise ScorerError("--outcomes and --fit need --history")
    if arguments.fit and arguments.file and not arguments.outcomes:
        raise ScorerError("--fit takes a FILE only with --outcomes")


def _rate_file(arguments: argparse.Namespace, history: History | None) -> list[str]:
    """Print the ratings, and return the faults of the rows that got none."""
    rows = _rows_to_rate(arguments)
    alone = not rows[0].place
    documents: list[dict[str, Any]] = []
    texts: list[str] = []
    faults: list[str] = []
    first_seen: dict[str, str] = {}
    for row in rows:
        try:
            output, calibration = parsing.request_from(row, _defaults(arguments))
        except ScorerError as error:
            if alone:
                raise
            faults.append(f"{row.place}: {error}")
            documents.append({"error": faults[-1]})
            continue
        rating = history.rate(output, calibration) if history else rate(output, calibration)
        first = first_seen.setdefault(output.id, row.place) if output.id else row.place
        rating = replace(rating, flags=(*rating.flags, *parsing.row_flags(row, first)))
        documents.append(rating.to_dict())
        texts.append(summary.summarise(rating, output.id or row.place))
    if arguments.format == "json":
        print(to_json(documents[0] if alone else documents), end="")
    else:
        print(*texts, sep="\n", end="")
    return faults


def _rows_to_rate(arguments: argparse.Namespace) -> list[Row]:
    if arguments.code:
        return [_code_row(arguments)]
    text = read_argument(arguments.file)
    named_as_prose = arguments.file.lower().endswith(_PROSE_SUFFIXES)
    if arguments.text or (named_as_prose and not parsing.looks_like_json(text)):
        return [Row("", {"text": text})]
    return parsing.request_rows(text, argument_name(arguments.file))


def _code_row(arguments: argparse.Namespace) -> Row:
    # The analysers take a while to load, and nothing else here needs them.
    from aigi_scorer.pipeline.checking import check_paths, check_texts
    from aigi_scorer.scoring.trust import evidence_in
    from aigi_scorer.settings import Settings

    if arguments.file == "-":
        card = check_texts([{"answer.md": read_argument("-")}], Settings())[0]
    else:
        card = check_paths([Path(arguments.file)])
    if (evidence := evidence_in(card)) is None:
        raise ScorerError(f"{argument_name(arguments.file)}: no code to rate")
    return Row("", {"code_evidence": asdict(evidence)})


def _calibrate(arguments: argparse.Namespace, history: History) -> list[str]:
    """Print how each task stands, and return the faults of the rows that were not recorded."""
    faults: list[str] = []
    outcomes: list[tuple[str, Outcome]] = []
    if arguments.file:
        rows = parsing.outcome_rows(read_argument(arguments.file), argument_name(arguments.file))
        outcomes, faults = parsing.outcomes_from(rows, _defaults(arguments), history)
        tasks = sorted({task for task, _ in outcomes})
    else:
        tasks = [task for task in history.tasks() if arguments.task in (None, task)]
    if not tasks and not faults:
        raise ScorerError(f"{arguments.history}: no outcome to go on; add some with --outcomes")
    if outcomes:
        history.record(outcomes)
    standings = [
        history.fit(task, arguments.last) if arguments.fit else history.standing(task)
        for task in tasks
    ]
    if arguments.format == "json":
        tasks_json = [asdict(standing) for standing in standings]
        print(to_json({"recorded": len(outcomes), "tasks": tasks_json, "errors": faults}), end="")
    else:
        if arguments.file:
            print(f"Recorded {counted(len(outcomes), 'outcome')}")
        print(*map(summary.standing_text, standings), sep="", end="")
    return faults


def _defaults(arguments: argparse.Namespace) -> dict[str, Any]:
    names = ("task_type", "task", "model_bias", "difficulty")
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
