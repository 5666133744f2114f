"""Which wins, when both the flags and the config file speak."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from cmreport.config.definitions import Options
from cmreport.config.file import FILE_NAME, read_config
from cmreport.config.values import checked
from cmreport.settings import Settings

COSTS = {"cost_fn", "cost_fp"}
# A flag from one of these sets overrules the config's choice of any other.
RIVALS = (
    {"baseline", "baseline_column"},
    {"ignore_case", "match_case"},
    {*COSTS, "target_recall", "target_precision"},
)


class Given(NamedTuple):
    """Options by where they came from, which decides what they may change in saved results."""

    flags: Options
    config: Options
    config_was_found: bool = False
    """Nobody named the config file: it lay in the working folder."""

    @classmethod
    def of(
        cls, flags: Mapping[str, object], path: str | os.PathLike[str] | None, *, look: bool = False
    ) -> "Given":
        found = path is None and look and Path(FILE_NAME).is_file()
        path = FILE_NAME if found else path
        return cls(checked(flags), {} if path is None else read_config(path), found)

    def settings(self) -> Settings:
        overruled = {name for rivals in RIVALS if rivals & self.flags.keys() for name in rivals}
        if self.flags.keys() & COSTS:
            overruled -= COSTS
        return Settings(
            **{name: value for name, value in self.config.items() if name not in overruled} | self.flags
        )
