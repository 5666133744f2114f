"""Options as people give them, in `cmreport.toml`, as flags or in Python, made into `Settings`."""

from cmreport.config.definitions import Option, options
from cmreport.config.file import FILE_NAME, read_config
from cmreport.config.given import Given
from cmreport.config.values import checked

__all__ = ["FILE_NAME", "Given", "Option", "checked", "options", "read_config"]
