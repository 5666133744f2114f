"""Parquet files."""

import json
from collections.abc import Sequence

import duckdb

from cmreport.errors import InputError
from cmreport.inputs.sources.engine import connection, identifier, path_literal, plain_column
from cmreport.inputs.sources.files import File
from cmreport.inputs.sources.grid import unique_names
from cmreport.inputs.sources.part import Part


class ParquetPart(Part):
    function = "read_parquet"
    # A file's statistics leave NaN out, and DuckDB would conclude from them that there is none.
    options = "can_have_nan = true, binary_as_string = true"

    def __init__(self, file: File) -> None:
        super().__init__(file)
        try:
            rows = connection().sql(
                f"FROM read_parquet({path_literal(self.path)}, {self.options}, hive_partitioning = false)"
            )
        except (duckdb.Error, UnicodeError) as error:
            raise self.failure(str(error)) from None
        self._stored = dict(zip(unique_names(rows.columns), rows.columns, strict=True))
        self.columns = {
            name: plain_column(identifier(stored), kind)
            for (name, stored), kind in zip(self._stored.items(), rows.types, strict=True)
        }
        self.types = dict(zip(self.columns.values(), map(str, rows.types), strict=True))

    def failure(self, reason: str) -> InputError:
        return InputError(f"{self.file.name} is a Parquet file that is cut short or damaged. Write it again.")

    def declared_order(self, column: str) -> Sequence[object]:
        """pandas notes which columns are ordered; only then is it worth loading PyArrow."""
        stored = self._stored.get(column)
        notes = f"SELECT value FROM parquet_kv_metadata({path_literal(self.path)}) WHERE key = 'pandas'"
        try:
            ordered = any(
                described["field_name"] == stored and (described["metadata"] or {}).get("ordered")
                for (note,) in connection().sql(notes).fetchall()
                for described in json.loads(note)["columns"]
            )
        except (ValueError, KeyError, TypeError):
            return ()
        if not ordered:
            return ()
        from pyarrow.parquet import ParquetFile

        with ParquetFile(self.path) as parquet:
            batch = next(parquet.iter_batches(1, columns=[stored]), None)
        categories = getattr(batch.column(0), "dictionary", None) if batch else None
        return categories.to_pylist() if categories else ()
