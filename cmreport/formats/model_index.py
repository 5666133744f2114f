"""The `model-index` of a Hugging Face README's metadata.

It is edited as a tree of YAML nodes and put back in its place, so that the author's values keep
their spelling and every other key stays as typed.
"""

import math
import re
from typing import Any

import yaml
from yaml.nodes import MappingNode, Node, SequenceNode

from cmreport.core.metrics import METRICS
from cmreport.core.results import Evaluation
from cmreport.errors import InputError
from cmreport.text.spans import visible
from cmreport.text.wording import Wording

KEY = "model-index"
# Marks the one result that later runs replace. The others are the author's.
OWNER_KEY, OWNER = "evaluated_with", "cmreport"
HUB_NAMES = {"mcc": "matthews_correlation", "brier": "brier_score"}


def with_result(metadata: str, evaluation: Evaluation, wording: Wording) -> str:
    try:
        merged = _merged(metadata, evaluation, wording)
        # Odd indentation, or an anchor shared with another key, may not have survived.
        _composed(merged)
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"The metadata at its top cannot be updated as YAML: {reason}") from None
    return merged


def _merged(metadata: str, evaluation: Evaluation, wording: Wording) -> str:
    root = _composed(metadata)
    if root is not None and (not isinstance(root, MappingNode) or root.flow_style):
        raise yaml.YAMLError("it is not a list of `key: value` lines.")
    task = _find(root, "pipeline_tag")
    result = _result(evaluation, wording, task.value if task and isinstance(task.value, str) else None)
    name = visible(evaluation.model.name or str(wording.say("page.untitled")))
    fresh = _node({KEY: [{"name": name, "results": [result]}]})
    index = _find(root, KEY)
    if index is None:
        return metadata + _text(fresh)
    if index.value:
        _put(index, _node(result))
        fresh.value = [(fresh.value[0][0], index)]
    start, end = _span(metadata, root)
    return metadata[:start] + _text(fresh) + metadata[end:]


def _result(evaluation: Evaluation, wording: Wording, task: str | None) -> dict[str, Any]:
    name = visible(evaluation.model.about.test_set) or str(wording.say("huggingface.unnamed_data"))
    identifier = re.sub(r"[^a-z0-9/._]+", "-", name.lower()).strip("-/._") or "test-data"
    metrics = []
    for key, estimate in evaluation.metrics.items():
        if estimate.value is not None:
            metric = {"type": HUB_NAMES.get(key, key), "name": str(wording.say(f"metric.{key}.name"))}
            of_class = {"args": {"pos_label": evaluation.positive}} if METRICS[key].scope == "class" else {}
            metrics.append({**metric, "value": estimate.value, **of_class})
    return {
        "task": {"type": task or "classification"},
        "dataset": {"type": identifier, "name": name, "args": {OWNER_KEY: OWNER}},
        "metrics": metrics,
    }


def _put(index: Node, result: Node) -> None:
    """In place of the earlier one, whose task and data set the author may have made more exact."""
    lists = [_find(model, "results") for model in index.value] if isinstance(index, SequenceNode) else []
    lists_of_results = [each.value for each in lists if isinstance(each, SequenceNode)]
    if not lists_of_results:
        raise yaml.YAMLError(f"{KEY} is not a list of models, each with its `results`.")
    for results in lists_of_results:
        for earlier in results:
            if (owner := _find(earlier, "dataset", "args", OWNER_KEY)) and owner.value == OWNER:
                names = [_find(each, "dataset", "name") for each in (earlier, result)]
                is_same_data = len({name and str(name.value) for name in names}) == 1
                renewed = ("metrics",) if is_same_data else ("dataset", "metrics")
                earlier.value = [pair for pair in earlier.value if pair[0].value not in renewed]
                earlier.value += [pair for pair in result.value if pair[0].value in renewed]
                return
    lists_of_results[0].append(result)


def _span(metadata: str, root: Any) -> tuple[int, int]:
    """The lines of the index, without the comments that lead up to the next key."""
    starts = [key.start_mark.index for key, _ in root.value] + [len(metadata)]
    at = [key.value for key, _ in root.value].index(KEY)
    lines = metadata[starts[at] : starts[at + 1]].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    return starts[at], starts[at] + sum(map(len, lines))


def _find(node: Node | None, *keys: str) -> Node | None:
    for wanted in keys:
        pairs = node.value if isinstance(node, MappingNode) else []
        node = next((value for key, value in pairs if key.value == wanted), None)
    return node


def _composed(text: str) -> Any:
    return yaml.compose(text, yaml.SafeLoader)


def _node(data: object) -> Any:
    return _composed(yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=math.inf))


def _text(node: Node) -> str:
    text: str = yaml.serialize(node, Dumper=yaml.SafeDumper, allow_unicode=True, width=math.inf)
    return text
