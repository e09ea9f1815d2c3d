"""The tools of `mcp`. Paths are from the project's root, and none may leave it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

import aigi_scorer
from aigi_scorer._printing import printable
from aigi_scorer.cache.place import store_for
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.gate import Gate
from aigi_scorer.gating.judging import judged
from aigi_scorer.inputs.project import Project, project_around, project_of
from aigi_scorer.inputs.test_results import read_results
from aigi_scorer.pipeline.analyser import Analyser
from aigi_scorer.pipeline.checking import check_texts, files_from
from aigi_scorer.reports.check_document import check_document
from aigi_scorer.reports.document import report_of
from aigi_scorer.reports.ranking import in_brief, ranking_of_paths, ranking_of_texts
from aigi_scorer.reports.verdict import verdict

_FINDINGS_GIVEN = 30
_OF_A_LAYER = (
    "layer decision halt reason explanation best_layer aggregate_scores delta blockers path"
)


def server_for(project: Project) -> MCPServer:
    server = MCPServer("aigi-scorer", version=aigi_scorer.__version__)

    def within(given: str) -> Path:
        if not project.holds(project.root / given):
            raise ScorerError(f"{given}: outside the project")
        return Path(given)

    @server.tool(name="score-layer")
    def score_layer(
        folder: str = ".",
        layer: str | None = None,
        files: list[str] | None = None,
        test_results: list[str] | None = None,
        since: str | None = None,
    ) -> dict[str, Any]:
        """Score an aiGI layer, by default the newest, and write its scores file.

        Give the JUnit XML files of a test run as `test_results`.
        With `since`, the layer is what differs from that branch or commit.
        Obey `decision` and `halt` in the answer.
        """
        with _as_tool_error():
            paths = [within(each) for each in files or ()]
            results = [within(each) for each in test_results or ()]
            document = aigi_scorer.score_layer(
                within(folder), layer=layer, files=paths, test_results=results, since=since
            ).to_dict()
        return {key: document[key] for key in _OF_A_LAYER.split()} | {"verdict": verdict(document)}

    @server.tool(name="score-code")
    def score_code(
        files: dict[str, str] | None = None,
        paths: list[str] | None = None,
        test_results: list[str] | None = None,
    ) -> dict[str, Any]:
        """Score code without running it: `files` (names and texts) or the project's `paths`.

        With `paths`, `test_results` may name JUnit XML files of a test run.
        """
        with _as_tool_error():
            if bool(files) == bool(paths):
                raise ScorerError("give either files or paths")
            if test_results and not paths:
                raise ScorerError("test_results needs paths")
            if paths:
                report = _checked([*map(within, paths)], [*map(within, test_results or ())])
            else:
                card = check_texts([files_from(files)], project_of(project.root).settings)[0]
                report = report_of(card)
        shown = {key: report[key] for key in ("status", "aggregate_scores", "unmeasured")}
        return shown | {
            "findings": report["findings"][:_FINDINGS_GIVEN],
            "finding_count": len(report["findings"]),
        }

    @server.tool(name="rank-answers")
    def rank_answers(
        answers: dict[str, str | dict[str, str]] | None = None, paths: list[str] | None = None
    ) -> dict[str, Any]:
        """Order several answers to one task, best first, without running them.

        Give the project's `paths`, or `answers` by name: each a reply, or files (names and texts).
        """
        with _as_tool_error():
            if bool(answers) == bool(paths):
                raise ScorerError("give either answers or paths")
            if paths:
                ranking = ranking_of_paths([within(each) for each in paths])
            else:
                ranking = ranking_of_texts(answers, project_of(project.root).settings)
        return in_brief(ranking)

    @server.tool()
    def explain(rule: str | None = None) -> str:
        """What a rule finds and why, with a bad and a good example. With no rule, list them."""
        with _as_tool_error():
            return aigi_scorer.explain(rule)

    return server


def _checked(paths: list[Path], test_results: list[Path]) -> dict[str, Any]:
    """With the cache, since an agent asks again after each edit."""
    project = project_around(paths)
    analyser, results = Analyser(cache=store_for(project)), read_results(test_results)
    return check_document(judged(paths, project, Gate(), analyser, results=results))


@contextmanager
def _as_tool_error() -> Iterator[None]:
    """The SDK hides the message of any other exception."""
    try:
        yield
    except ScorerError as error:
        raise ToolError(printable(str(error))) from None
