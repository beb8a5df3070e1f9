"""Tables whose files name and type their own columns."""

import json
import re
from pathlib import Path

from albench import Data, InputError, Reader, import_extra, require_room
from albench_datasets.readers.text import read_text


class Parquet(Reader):
    """Parquet tables."""

    suffixes = (".parquet", ".pq")

    def read(self, path: Path, part: str | None) -> Data:
        from pyarrow import parquet

        with parquet.ParquetFile(path) as file:
            require_room((file.metadata.num_rows, file.metadata.num_columns), "This table")
            frame = file.read().to_pandas(ignore_metadata=True, integer_object_nulls=True)
        return Data(frame, kind="table")


class JsonLines(Reader):
    """One JSON object a line, or one array of objects. Nested keys become a.b."""

    suffixes = tuple(
        f".{kind}{zipped}" for kind in ("jsonl", "ndjson", "json") for zipped in ("", ".gz")
    )

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd

        text, decoder, blank = read_text(path), json.JSONDecoder(parse_int=str), re.compile(r"\s*")
        records, place = [], 0
        while (space := blank.match(text, place)) and space.end() < len(text):
            try:
                value, place = decoder.raw_decode(text, space.end())
            except json.JSONDecodeError as error:
                raise InputError(f"line {error.lineno} is no valid JSON ({error.msg}).") from error
            records += (found := value if isinstance(value, list) else [value])
            if not all(isinstance(record, dict) for record in found):
                line = text.count("\n", 0, space.end()) + 1
                raise InputError(f'line {line} is no object like {{"name": value}}.')
        return Data(pd.json_normalize(records), kind="table")


class Arff(Reader):
    """Weka's and OpenML's ARFF, dense or sparse."""

    suffixes = (".arff", ".arff.gz")

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd

        arff = import_extra("arff", "formats", "An ARFF file")
        try:
            content = arff.load(read_text(path).splitlines())
        except arff.ArffException as error:
            raise InputError(str(error)) from error
        frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
        nominal = {
            name: "category" for name, kind in content["attributes"] if isinstance(kind, list)
        }
        return Data(frame.astype(nominal), kind="table")
