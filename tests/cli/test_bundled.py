import json

import pytest
from jsonschema import Draft202012Validator, ValidationError

from cmreport.examples import example
from tests.command import run


def test_the_printed_schema_accepts_results_and_refuses_damaged_ones():
    schema = json.loads(run("schema").output)
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    results = json.loads(example("covid").to_json())
    validator.validate(results)
    results["metrics"]["recall"]["value"] = "high"
    with pytest.raises(ValidationError):
        validator.validate(results)


def test_the_printed_catalogue_works_as_a_users_own(tmp_path):
    (tmp_path / "own.toml").write_bytes(run("wording", "he").stdout_bytes)
    assert "רגישות" in example("covid", wording=tmp_path / "own.toml").to_markdown()
    assert run("wording", "../he").exit_code == 2
