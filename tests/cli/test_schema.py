import json

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator, ValidationError

from cmreport.cli.main import cmreport
from cmreport.examples import example


def test_the_printed_schema_accepts_results_and_refuses_damaged_ones():
    schema = json.loads(CliRunner().invoke(cmreport, ["schema"]).output)
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    results = json.loads(example("covid").to_json())
    validator.validate(results)
    results["metrics"]["recall"]["value"] = "high"
    with pytest.raises(ValidationError):
        validator.validate(results)
